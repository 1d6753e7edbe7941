// `Buffer`'s `indexOf`, `lastIndexOf` and `includes`.

import native from "../../native.js";
import { wrongType } from "../checks.js";
import { encodingNamed, isEncoding, utf16 } from "./encodings.js";
import { viewBetween } from "./ranges.js";

const { indexOf, lastIndexOf } = Uint8Array.prototype;

/**
 * The encoding may take the place of the offset.
 *
 * @type {(bytes: Uint8Array, value: unknown, offset: any, encoding: unknown, last: boolean) => number}
 */
export function search(bytes, value, offset, encoding, last) {
  if (!ArrayBuffer.isView(bytes)) throw wrongType("buffer", "an instance of Buffer, TypedArray, or DataView", bytes);
  if (typeof offset === "string") return search(bytes, value, undefined, offset, last);
  let from = Math.trunc(offset);
  if (Number.isNaN(from)) from = last ? bytes.length : 0;
  if (typeof value === "number") return (last ? lastIndexOf : indexOf).call(bytes, value & 0xff, from);

  const needle = typeof value === "string" ? encodingNamed(encoding).toBytes(value) : value;
  if (!(needle instanceof Uint8Array)) {
    throw wrongType("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
  }
  from = from < 0 ? from + bytes.length : Math.min(from, bytes.length);
  if (needle.length === 0) return Math.max(from, 0);
  if (last && from < 0) return -1;
  const isWide = encoding !== undefined && isEncoding(encoding) && encodingNamed(encoding) === utf16;
  return (isWide ? findUnits : find)(bytes, needle, Math.max(from, 0), last);
}

/** @type {(bytes: Uint8Array, needle: Uint8Array, from: number, last: boolean) => number} */
function find(bytes, needle, from, last) {
  const start = last ? 0 : from;
  const found = native.findBytes(viewBetween(bytes, start, last ? from + needle.length : bytes.length), needle, last);
  return found === undefined ? -1 : start + found;
}

/**
 * Matches only whole units of UTF-16.
 *
 * @type {typeof find}
 */
function findUnits(bytes, needle, from, last) {
  if (needle.length < 2 || needle.length > bytes.length) return -1;
  const units = viewBetween(needle, 0, needle.length & ~1);
  let found = find(bytes, units, from & ~1, last);
  while (found % 2 === 1) found = find(bytes, units, last ? found - 1 : found + 1, last);
  return found;
}
