// Calling `http_read` and `http_write`. The host follows redirects, and decides which headers are sent.

import native from "../../native.js";
import { start } from "../started.js";
import { unavailable } from "../unavailable.js";

/**
 * @typedef {object} HttpResult
 * @property {number} status
 * @property {string} statusText
 * @property {Record<string, string>} headers
 * @property {Record<string, string>} [byteHeaders] those that are not UTF-8, with one character for each byte
 * @property {string} body
 * @property {"base64"} [encoding] present when the body is not text
 */

const READS = ["GET", "HEAD"];
const METHODS = [...READS, "POST", "PUT", "PATCH", "DELETE"];

/** @param {string} method */
export function isRead(method) {
  return READS.includes(method);
}

/** @param {string} method */
export function checkMethod(method) {
  if (METHODS.includes(method)) return method;
  throw unavailable(`The method ${method}`, `use one of ${METHODS.join(", ")}`);
}

/**
 * @param {string} method
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {Uint8Array} [content]
 */
export function startRequest(method, url, headers, content) {
  const body = content?.length ? { body: content.toBase64(), encoding: "base64" } : {};
  return start(isRead(method) ? "http_read" : "http_write", { url, method, headers, ...body });
}

/**
 * Each value has one character for each byte. The host read most of them as UTF-8.
 *
 * @param {HttpResult} result
 * @returns {[string, string][]}
 */
export function headersOf({ headers, byteHeaders = {} }) {
  return Object.entries(headers).map(([name, text]) => [
    name,
    Object.hasOwn(byteHeaders, name) ? `${byteHeaders[name]}` : native.decodeLatin1(native.encodeUtf8(text)),
  ]);
}

/** @param {HttpResult} result */
export function bodyOf({ body, encoding }) {
  return encoding === "base64" ? Uint8Array.fromBase64(body) : body;
}
