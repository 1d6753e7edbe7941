// The global `crypto`: randomness from the host, and the way to `subtle`.

import { bytesOf } from "../internal/bytes.js";
import { library } from "../internal/library.js";
import native from "../native.js";
import { describeClass } from "./interface.js";

const MAX_RANDOM_BYTES = 65_536;
const NOT_INTEGERS = [DataView, Float16Array, Float32Array, Float64Array];

export const ONLY_RANDOMNESS =
  'the global crypto has only getRandomValues, randomUUID and subtle; use require("node:crypto") for the rest';

export class Crypto {
  /** @param {ArrayBufferView} array */
  getRandomValues(array) {
    if (!ArrayBuffer.isView(array) || NOT_INTEGERS.some((Kind) => array instanceof Kind)) {
      throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > MAX_RANDOM_BYTES) {
      throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    }
    bytesOf("array", array).set(native.entropy(array.byteLength));
    return array;
  }

  randomUUID() {
    const hex = native.entropy(16).toHex();
    const variant = "89ab"[Number.parseInt(hex.charAt(16), 16) % 4];
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20)}`;
  }

  get subtle() {
    return library("internal/crypto/subtle.js").subtle;
  }
}

describeClass(Crypto);

export const crypto = new Crypto();
