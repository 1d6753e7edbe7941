// How the functions of `crypto` take bytes and callbacks, and give bytes back.

import { Buffer } from "../../globals/buffer.js";
import { bytesOf, isBinary } from "../bytes.js";
import { expectType, wrongType } from "../checks.js";
import { setImmediate } from "../timer-globals.js";

export const LARGEST_INT32 = 2 ** 31 - 1;
export const BINARY = "an instance of ArrayBuffer, Buffer, TypedArray, or DataView";

/**
 * @param {string} name
 * @param {unknown} value
 * @param {any} [encoding] of a string; one that is unknown means UTF-8
 */
export function bytesFrom(name, value, encoding) {
  if (typeof value === "string") {
    return bytesOf(name, Buffer.from(value, Buffer.isEncoding(encoding) ? encoding : "utf8"));
  }
  if (!isBinary(value)) throw wrongType(name, `of type string or ${BINARY}`, value);
  return bytesOf(name, value);
}

/**
 * A Buffer that takes over `bytes`, or their text if `encoding` names an encoding.
 *
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {any} [encoding]
 */
export function encoded(bytes, encoding) {
  const buffer = Buffer.from(bytes.buffer);
  const name = encoding ? `${encoding}` : "buffer";
  return Buffer.isEncoding(name) ? buffer.toString(name) : buffer;
}

/**
 * Does the work now, while its arguments are as they were given, and calls back in a later turn.
 *
 * @param {any} callback
 * @param {() => unknown} work
 */
export function callBack(callback, work) {
  expectType("callback", callback, "function");
  setImmediate(callback, null, work());
}
