// `TextEncoder`, and `TextDecoder` for every charset of the Encoding Standard.

import { bytesOf, isBinary, wholeCharacters } from "../internal/bytes.js";
import { coded, wrongType } from "../internal/checks.js";
import native from "../native.js";
import { describeClass, INSPECT, invalidThis, textOf, wellFormed } from "./interface.js";

export class TextEncoder {
  /** @param {any} value */
  static #check(value) {
    if (!(value instanceof TextEncoder)) throw invalidThis("TextEncoder");
  }

  get encoding() {
    TextEncoder.#check(this);
    return "utf-8";
  }

  /** @param {unknown} [text] */
  encode(text = "") {
    TextEncoder.#check(this);
    return native.encodeUtf8(textOf(text));
  }

  /**
   * @param {string} text
   * @param {Uint8Array} target
   */
  encodeInto(text, target) {
    TextEncoder.#check(this);
    if (typeof text !== "string") throw wrongType("src", "of type string", text);
    if (!(target instanceof Uint8Array)) throw wrongType("dest", "an instance of Uint8Array", target);
    // No code unit takes less than a byte, so the rest of the text cannot fit.
    const fitting = wholeCharacters(native.encodeUtf8(text.slice(0, target.length)), target.length);
    target.set(fitting);
    return { read: native.decodeUtf8(fitting).length, written: fitting.length };
  }

  [INSPECT]() {
    return { encoding: this.encoding };
  }
}

export class TextDecoder {
  #settings;
  #decode;

  /** @param {unknown} value */
  static #checked(value) {
    if (typeof value === "object" && value !== null && #settings in value) return value;
    throw invalidThis("TextDecoder");
  }

  /**
   * @param {unknown} [label]
   * @param {{ fatal?: unknown, ignoreBOM?: unknown } | null} [options]
   */
  constructor(label = "utf-8", options = null) {
    checkOptions(options);
    const encoding = native.charsetName(wellFormed(label));
    if (encoding === undefined) {
      throw coded(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
    }
    this.#settings = { encoding, fatal: Boolean(options?.fatal), ignoreBOM: Boolean(options?.ignoreBOM) };
    this.#decode = native.charsetDecoder(encoding, this.fatal, this.ignoreBOM);
  }

  get encoding() {
    return TextDecoder.#checked(this).#settings.encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#settings.fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#settings.ignoreBOM;
  }

  /**
   * @param {unknown} [input]
   * @param {{ stream?: unknown } | null} [options]
   */
  decode(input = new Uint8Array(), options = null) {
    const text = TextDecoder.#checked(this).#decode(inputOf(input), !checkOptions(options)?.stream);
    if (text !== undefined) return text;
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    throw coded(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
  }
}

/** @template T @param {T} options */
function checkOptions(options) {
  if (options !== null && Object(options) !== options) throw wrongType("options", "of type object", options);
  return options;
}

/** @param {any} input */
function inputOf(input) {
  if (isBinary(input)) return input.byteLength === 0 ? new Uint8Array() : bytesOf("input", input);
  const message = 'The "input" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
  throw coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

describeClass(TextEncoder);
describeClass(TextDecoder, ["encoding", "fatal", "ignoreBOM"]);
