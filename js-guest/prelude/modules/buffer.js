// The `buffer` module.

import { Buffer, INSPECT_MAX_BYTES, MAX_LENGTH } from "../globals/buffer.js";
import { isAscii as isAsciiBytes } from "../internal/buffer/encodings.js";
import { bytesOf } from "../internal/bytes.js";
import native from "../native.js";
import { Blob, File } from "../web/blob.js";

export { Blob, Buffer, File, INSPECT_MAX_BYTES };

export const atob = Reflect.get(globalThis, "atob");
export const btoa = Reflect.get(globalThis, "btoa");
export const kMaxLength = MAX_LENGTH;
export const kStringMaxLength = 2 ** 30 - 1;
export const constants = { MAX_LENGTH, MAX_STRING_LENGTH: kStringMaxLength };

/** @param {unknown} input */
export function isAscii(input) {
  return isAsciiBytes(bytesOf("input", input));
}

/** @param {unknown} input */
export function isUtf8(input) {
  return native.isUtf8(bytesOf("input", input));
}

export default {
  atob,
  Blob,
  Buffer,
  btoa,
  constants,
  File,
  INSPECT_MAX_BYTES,
  isAscii,
  isUtf8,
  kMaxLength,
  kStringMaxLength,
};
