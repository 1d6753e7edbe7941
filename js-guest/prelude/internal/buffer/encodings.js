// The encodings that `Buffer` knows, by each of their names. As in Node, none refuses its input.

import native from "../../native.js";
import { coded } from "../checks.js";

/**
 * @typedef {object} Encoding
 * @property {(text: string) => Uint8Array<ArrayBuffer>} toBytes the array is the whole of its buffer
 * @property {(bytes: Uint8Array) => string} toText
 * @property {(text: string) => number} [lengthOf] of its bytes, if the text is valid
 */

/** @type {Encoding} */
export const utf8 = { toBytes: native.encodeUtf8, toText: native.decodeUtf8 };

/** @type {Encoding} */
export const utf16 = {
  toBytes: (text) => new Uint8Array(native.encodeUtf16(text).buffer),
  toText: native.decodeUtf16,
  lengthOf: (text) => text.length * 2,
};

/** @type {Encoding} */
const latin1 = { toBytes: native.encodeLatin1, toText: native.decodeLatin1, lengthOf: (text) => text.length };

/** @type {Record<string, Encoding>} */
const ENCODINGS = {
  ascii: { ...latin1, toText: toAscii },
  base64: { toBytes: fromBase64, lengthOf: lengthOfBase64, toText: (bytes) => bytes.toBase64() },
  base64url: {
    toBytes: fromBase64,
    lengthOf: lengthOfBase64,
    toText: (bytes) => bytes.toBase64({ alphabet: "base64url", omitPadding: true }),
  },
  binary: latin1,
  hex: { toBytes: fromHex, toText: (bytes) => bytes.toHex(), lengthOf: (text) => text.length >>> 1 },
  latin1,
  "ucs-2": utf16,
  ucs2: utf16,
  "utf-16le": utf16,
  "utf-8": utf8,
  utf16le: utf16,
  utf8,
};

/** @param {unknown} name */
export function isEncoding(name) {
  return typeof name === "string" && Object.hasOwn(ENCODINGS, name.toLowerCase());
}

/** @param {unknown} [name] UTF-8 by default */
export function encodingNamed(name) {
  if (name === undefined || name === "utf8") return utf8;
  const key = String(name).toLowerCase();
  if (!Object.hasOwn(ENCODINGS, key)) throw coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
  return /** @type {Encoding} */ (ENCODINGS[key]);
}

/** @param {string} text */
function lengthOfBase64(text) {
  const padding = text.endsWith("==") ? 2 : Number(text.endsWith("="));
  return Math.floor(((text.length - padding) * 3) / 4);
}

/** @param {Uint8Array} bytes */
export function isAscii(bytes) {
  // Any other byte is two bytes of UTF-8 when read as Latin-1.
  return native.encodeUtf8(native.decodeLatin1(bytes)).length === bytes.length;
}

/** @param {Uint8Array} bytes */
function toAscii(bytes) {
  return native.decodeLatin1(isAscii(bytes) ? bytes : bytes.map((byte) => byte & 0x7f));
}

/**
 * Reads either alphabet, skips what is in neither, and stops at the first `=`.
 *
 * @param {string} text
 */
function fromBase64(text) {
  const [unpadded = ""] = text.split("=", 1);
  const standard = unpadded.replaceAll("-", "+").replaceAll("_", "/");
  try {
    return Uint8Array.fromBase64(standard);
  } catch {
    // Second, because a regular expression reads far more slowly than the decoder.
    const digits = standard.replace(/[^A-Za-z0-9+/]+/g, "");
    return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  }
}

/**
 * Stops at the first pair that is not two digits.
 *
 * @param {string} text
 */
function fromHex(text) {
  try {
    return Uint8Array.fromHex(text);
  } catch {
    return Uint8Array.fromHex(text.slice(0, text.search(/[^0-9A-Fa-f]|$/) & ~1));
  }
}
