// The module `querystring`. As in Node, a program can replace `escape` and `unescape` for the other functions too.

import { Buffer } from "../globals/buffer.js";
import { coded } from "../internal/checks.js";

/** @typedef {(text: string) => string} Coder */

const ESCAPE = /%[0-9a-f]{2}/i;

/** @param {any} value */
function escapeText(value) {
  const text = typeof value === "object" ? String(value) : `${value}`;
  if (text.isWellFormed()) return encodeURIComponent(text);
  // Node takes a surrogate and whatever follows it for a pair.
  const paired = text.replace(/[\ud800-\udfff][\s\S]?/g, (pair) => {
    if (pair.length === 1) throw coded(URIError, "ERR_INVALID_URI", "URI malformed");
    return String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff));
  });
  return encodeURIComponent(paired);
}

/** @type {(text: string, hasPlusForSpace?: boolean) => Buffer} */
function unescapeBuffer(text, hasPlusForSpace) {
  const spaced = hasPlusForSpace ? text.replaceAll("+", " ") : text;
  const bytes = spaced.replace(/%([0-9a-f]{2})/gi, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
  return Buffer.from(bytes, "latin1");
}

/** @type {(text: string, hasPlusForSpace?: boolean) => string} */
function unescapeText(text, hasPlusForSpace) {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, hasPlusForSpace).toString();
  }
}

/** @param {unknown} value */
function textOf(value) {
  const isShown = ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value);
  return isShown ? `${value}` : "";
}

/** @type {(fields: any, separator?: string, equals?: string, options?: { encodeURIComponent?: Coder }) => string} */
function stringify(fields, separator, equals, options) {
  if (typeof fields !== "object" || fields === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const pairs = [];
  for (const [name, values] of Object.entries(fields)) {
    const start = encode(name) + (equals || "=");
    for (const value of Array.isArray(values) ? values : [values]) pairs.push(start + encode(textOf(value)));
  }
  return pairs.join(separator || "&");
}

/**
 * @param {unknown} query
 * @param {unknown} [separator]
 * @param {unknown} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: Coder }} [options]
 */
function parse(query, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const fields = Object.create(null);
  if (typeof query !== "string") return fields;
  const between = String(separator || "&");
  const sign = String(equals || "=");
  const most = typeof options?.maxKeys === "number" ? options.maxKeys : 1000;
  const decode = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;

  const pairs = between === "" ? [query] : query.split(between, most > 0 && most < 2 ** 32 ? most : undefined);
  for (const pair of pairs) {
    if (pair === "") continue;
    const at = sign === "" ? 0 : pair.indexOf(sign);
    const name = decodeWith(decode, at === -1 ? pair : pair.slice(0, at));
    const value = at === -1 ? "" : decodeWith(decode, pair.slice(at + sign.length));
    const earlier = fields[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else fields[name] = earlier === undefined ? value : [earlier, value];
  }
  return fields;
}

/** @type {(decode: Coder, text: string) => string} */
function decodeWith(decode, text) {
  const isUsual = decode === unescapeText;
  const spaced = text.replaceAll("+", isUsual ? " " : "%20");
  if (text === "" || (isUsual && !(text.includes("%") && ESCAPE.test(text)))) return spaced;
  try {
    return decode(spaced);
  } catch {
    return querystring.unescape(spaced, true);
  }
}

const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default querystring;
