// The module `buffer`.

import { Buffer, MAX_LENGTH } from "../globals/buffer.js";
import { isAscii } from "../internal/buffer/encodings.js";
import { printing } from "../internal/buffer/unchecked.js";
import { isBinary } from "../internal/bytes.js";
import { coded, outOfRange, wrongType } from "../internal/checks.js";
import { defineLazily, library } from "../internal/library.js";
import native from "../native.js";
import { Blob, File } from "../web/blob.js";

const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** @param {number} size */
function SlowBuffer(size) {
  return Buffer.allocUnsafeSlow(size);
}
Object.setPrototypeOf(SlowBuffer, Uint8Array);
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype);

/** @param {any} input */
function bytesToCheck(input) {
  if (!isBinary(input) || input instanceof DataView) {
    throw wrongType("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
  }
  const view = /** @type {Uint8Array<ArrayBuffer>} */ (input);
  if ((view.buffer ?? view).detached) throw coded(Error, "ERR_INVALID_STATE", "Cannot validate on a detached buffer");
  return view.buffer ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength) : new Uint8Array(view);
}

const buffer = {
  Buffer,
  SlowBuffer,
  isUtf8: (/** @type {unknown} */ input) => native.isUtf8(bytesToCheck(input)),
  isAscii: (/** @type {unknown} */ input) => isAscii(bytesToCheck(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa: Reflect.get(globalThis, "btoa"),
  atob: Reflect.get(globalThis, "atob"),
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  Blob,
  File,

  get INSPECT_MAX_BYTES() {
    return printing.maxBytes;
  },

  set INSPECT_MAX_BYTES(count) {
    if (typeof count !== "number") throw wrongType("INSPECT_MAX_BYTES", "of type number", count);
    if (!(count >= 0)) throw outOfRange("INSPECT_MAX_BYTES", ">= 0", count);
    printing.maxBytes = count;
  },
};

defineLazily(buffer, "transcode", () => library("internal/buffer/transcode.js").transcode);
defineLazily(buffer, "resolveObjectURL", () => library("web/object-urls.js").resolveObjectURL);

export default buffer;
