// Putting text and patterns into a buffer, and the methods for one encoding each, such as `utf8Slice` and `hexWrite`.

import { wholeCharacters } from "../bytes.js";
import { checkInteger, coded, expectType, invalidValue } from "../checks.js";
import { encodingNamed, utf8, utf16 } from "./encodings.js";
import { copyInto, MAX_LENGTH, outOfBounds, viewBetween } from "./ranges.js";

const fillWithByte = Uint8Array.prototype.fill;

/**
 * Part of a character is never written.
 *
 * @type {(target: Uint8Array, text: unknown, offset: number, length: number, encoding: typeof utf8) => number}
 */
export function writeText(target, text, offset, length, encoding) {
  if (typeof text !== "string") throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
  const bytes = encoding.toBytes(text);
  const room = Math.min(length, target.length - offset);
  if (bytes.length <= room) return copyInto(target, offset, bytes);
  if (encoding === utf8) return copyInto(target, offset, wholeCharacters(bytes, room));
  return copyInto(target, offset, bytes.subarray(0, encoding === utf16 ? room & ~1 : room));
}

/** @type {(target: Uint8Array, value: any, start?: number, end?: number, encoding?: any) => void} */
export function fill(target, value, start, end, encoding) {
  if (encoding !== undefined && encoding !== null) expectType("encoding", encoding, "string");
  const pattern = typeof value === "string" ? encodingNamed(encoding || undefined).toBytes(value) : value;
  const from = start === undefined ? 0 : checkInteger("offset", start, 0, MAX_LENGTH);
  // As in Node, what follows an offset that was left out is ignored.
  const to = start === undefined || end === undefined ? target.length : checkInteger("end", end, 0, target.length);
  if (to > target.byteLength) throw outOfBounds();
  if (from >= to) return;
  if (value === "" || !ArrayBuffer.isView(pattern)) return void fillWithByte.call(target, value, from, to);
  if (pattern.byteLength === 0) {
    throw invalidValue("value", value);
  }
  const range = viewBetween(target, from, to);
  const once = new Uint8Array(pattern.buffer, pattern.byteOffset, pattern.byteLength);
  for (let filled = copyInto(range, 0, once); filled < range.length; filled *= 2) range.copyWithin(filled, 0, filled);
}

/** @type {Record<string, Function>} */
export const codingMethods = {};

for (const name of ["ascii", "base64", "base64url", "latin1", "hex", "ucs2", "utf8"]) {
  const encoding = encodingNamed(name);

  /** @type {(this: Uint8Array, start?: number, end?: number) => string} */
  codingMethods[`${name}Slice`] = function (start = 0, end = undefined) {
    const from = Math.trunc(start) || 0;
    const to = Math.trunc(end ?? this.length) || 0;
    if (from < 0 || to < 0 || from > this.length || to > this.length)
      throw coded(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");
    return encoding.toText(viewBetween(this, from, to));
  };

  /** @type {(this: Uint8Array, text: string, offset?: number, length?: number) => number} */
  codingMethods[`${name}Write`] = function (text, offset = 0, length = MAX_LENGTH) {
    if (offset < 0 || offset > this.length) throw outOfBounds("offset");
    if (length < 0) throw outOfBounds("length");
    return writeText(this, text, Math.trunc(offset) || 0, Math.trunc(length) || 0, encoding);
  };
}
