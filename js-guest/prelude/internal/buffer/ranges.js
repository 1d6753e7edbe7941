// Parts of arrays of bytes, as `Buffer`'s methods check, view and copy them.

import { coded, wrongType } from "../checks.js";

export const MAX_LENGTH = 2 ** 31 - 1;

/** @param {string} name @param {unknown} value */
export function checkBytes(name, value) {
  if (value instanceof Uint8Array && ArrayBuffer.isView(value)) return value;
  throw wrongType(name, "an instance of Buffer or Uint8Array", value);
}

/** @param {string} [name] of the argument that is to blame */
export function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

/**
 * As `subarray` for bounds that are not negative, but with no call of a subclass's constructor.
 *
 * @type {(bytes: Uint8Array, start: number, end: number) => Uint8Array}
 */
export function viewBetween(bytes, start, end) {
  const last = Math.min(end, bytes.length);
  if (start === 0 && last === bytes.length) return bytes;
  return start < last ? new Uint8Array(bytes.buffer, bytes.byteOffset + start, last - start) : new Uint8Array();
}

/**
 * Copies as much as fits, and returns how much that was.
 *
 * @type {(target: Uint8Array, offset: number, source: Uint8Array) => number}
 */
export function copyInto(target, offset, source) {
  const length = Math.min(source.byteLength, target.byteLength - offset);
  if (length <= 0) return 0;
  target.set(length < source.byteLength ? viewBetween(source, 0, length) : source, offset);
  return length;
}
