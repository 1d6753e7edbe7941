// The format `application/x-www-form-urlencoded`.

import native from "../native.js";

/** @type {(query: string) => [string, string][]} */
export function parseQuery(query) {
  const fields = (query.startsWith("?") ? query.slice(1) : query).split("&").filter(Boolean);
  return fields.map((field) => {
    const [name = ""] = field.split("=", 1);
    return [decode(name), decode(field.slice(name.length + 1))];
  });
}

/** @param {[string, string][]} pairs */
export function formatQuery(pairs) {
  return pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join("&");
}

/**
 * Unlike `decodeURIComponent`, keeps a stray `%` and replaces what is not UTF-8.
 *
 * @param {string} text
 */
function decode(text) {
  /** @param {string} escapes */
  const toText = (escapes) => native.decodeUtf8(Uint8Array.fromHex(escapes.replaceAll("%", "")));
  return text.replaceAll("+", " ").replace(/(?:%[0-9A-Fa-f]{2})+/g, toText);
}

/** @param {string} text */
function encode(text) {
  /** @param {string} mark */
  const toEscape = (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text)
    .replaceAll("%20", "+")
    .replace(/[!'()~]/g, toEscape);
}
