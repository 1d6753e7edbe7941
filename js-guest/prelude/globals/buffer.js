// Node's `Buffer`. There is no pool: each new one has its own `ArrayBuffer`, filled with zeros.

import { encodingNamed, isEncoding, utf8 } from "../internal/buffer/encodings.js";
import { checkBytes, copyInto, MAX_LENGTH, outOfBounds } from "../internal/buffer/ranges.js";
import { fill } from "../internal/buffer/text.js";
import { UncheckedBuffer } from "../internal/buffer/unchecked.js";
import { checkInteger, outOfRange, wrongType } from "../internal/checks.js";
import native from "../native.js";

export { MAX_LENGTH };

/** @typedef {UncheckedBuffer} Buffer */

/** They are enumerable, and none uses `this`, because packages copy them to a `Buffer` of their own. */
const statics = {
  poolSize: 8192,

  /** @type {(value: any, encodingOrOffset?: any, length?: any) => Buffer} */
  from(value, encodingOrOffset, length) {
    if (typeof value === "string") return fromText(value, encodingOrOffset);
    if (typeof value === "object" && value !== null) {
      if (Array.isArray(value) || ArrayBuffer.isView(value)) return new UncheckedBuffer(value);
      if (isArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
      const inner = value.valueOf?.() ?? value;
      if (inner !== value && (typeof inner === "string" || typeof inner === "object")) {
        return statics.from(inner, encodingOrOffset, length);
      }
      if (value.length !== undefined || isArrayBuffer(value.buffer)) return fromArrayLike(value);
      if (value.type === "Buffer" && Array.isArray(value.data)) return new UncheckedBuffer(value.data);
      const text = value[Symbol.toPrimitive]?.("string");
      if (typeof text === "string") return fromText(text, encodingOrOffset);
    }
    const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    throw wrongType("first argument", expected, value);
  },

  /** @type {(view: any, offset?: number, length?: number) => Buffer} */
  copyBytesFrom(view, offset = 0, length = MAX_LENGTH) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView)
      throw wrongType("view", "an instance of TypedArray", view);
    const start = checkInteger("offset", offset, 0, Number.MAX_SAFE_INTEGER);
    const end = start + checkInteger("length", length, 0, Number.MAX_SAFE_INTEGER);
    const part = /** @type {Uint8Array} */ (view).subarray(start, end);
    return new UncheckedBuffer(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },

  /** @param {...number} bytes */
  of: (...bytes) => new UncheckedBuffer(bytes),

  /** @type {(size: number, pattern?: string | number | Uint8Array, encoding?: string) => Buffer} */
  alloc(size, pattern, encoding) {
    const buffer = allocate(size);
    if (pattern === undefined || pattern === 0 || buffer.length === 0) return buffer;
    fill(buffer, pattern, 0, buffer.length, typeof pattern === "string" ? encoding : undefined);
    return buffer;
  },

  allocUnsafe: allocate,
  allocUnsafeSlow: allocate,

  /** @type {(value: unknown) => value is Buffer} */
  isBuffer: (value) => value instanceof UncheckedBuffer,

  /** @type {(left: Uint8Array, right: Uint8Array) => number} */
  compare: (left, right) => native.compareBytes(checkBytes("buf1", left), checkBytes("buf2", right)),

  isEncoding,

  /** @type {(list: Uint8Array[], length?: number) => Buffer} */
  concat(list, length) {
    if (!Array.isArray(list)) throw wrongType("list", "an instance of Array", list);
    if (list.length === 0) return allocate(0);
    let sum = 0;
    for (let index = 0; index < list.length; index++) {
      const part = list[index];
      sum += (part instanceof Uint8Array ? part : checkBytes(`list[${index}]`, part)).byteLength;
    }
    const whole = allocate(length === undefined ? sum : checkInteger("length", length, 0, MAX_LENGTH));
    let offset = 0;
    for (const part of list) offset += copyInto(whole, offset, part);
    return whole;
  },

  /** @type {(value: string | ArrayBufferLike | ArrayBufferView, encoding?: string) => number} */
  byteLength(value, encoding) {
    if (typeof value === "string") {
      const known = isEncoding(encoding) ? encodingNamed(encoding) : utf8;
      return known.lengthOf?.(value) ?? known.toBytes(value).length;
    }
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    throw wrongType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
  },
};

/** It is no class, since old code calls it without `new`. @type {typeof statics & typeof UncheckedBuffer} */
export const Buffer = /** @type {any} */ (
  /** @type {(value: unknown, encodingOrOffset: unknown, length: unknown) => Buffer} */
  function Buffer(value, encodingOrOffset, length) {
    if (typeof value !== "number") return statics.from(value, encodingOrOffset, length);
    if (typeof encodingOrOffset === "string") throw wrongType("string", "of type string", value);
    return allocate(value);
  }
);

const { prototype } = UncheckedBuffer;
for (const name of Object.getOwnPropertyNames(prototype)) {
  Object.defineProperty(prototype, name, name === "constructor" ? { value: Buffer } : { enumerable: true });
}
Object.assign(Buffer, statics, { prototype });
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: UncheckedBuffer, configurable: true });

/** @param {number} size */
function allocate(size) {
  if (typeof size !== "number") throw wrongType("size", "of type number", size);
  if (!(size >= 0 && size <= MAX_LENGTH)) throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
  return new UncheckedBuffer(size);
}

/** @type {(value: unknown) => value is ArrayBufferLike} */
function isArrayBuffer(value) {
  return native.classOf(value).endsWith("ArrayBuffer");
}

/**
 * Anything but a string stands for UTF-8, so that `texts.map(Buffer.from)` works.
 *
 * @param {string} text
 * @param {unknown} name
 */
function fromText(text, name) {
  const encoding = typeof name === "string" && name !== "" ? encodingNamed(name) : utf8;
  return new UncheckedBuffer(encoding.toBytes(text).buffer);
}

/** @type {(memory: ArrayBufferLike, offset: unknown, length: unknown) => Buffer} */
function fromArrayBuffer(memory, offset, length) {
  const start = Number(offset) || 0;
  if (start > memory.byteLength) throw outOfBounds("offset");
  if (length === undefined) return new UncheckedBuffer(memory, start);
  const count = Math.max(Number(length) || 0, 0);
  if (count > memory.byteLength - start) throw outOfBounds("length");
  return new UncheckedBuffer(memory, start, count);
}

/** @param {ArrayLike<number>} items */
function fromArrayLike(items) {
  const buffer = allocate(typeof items.length === "number" && items.length > 0 ? items.length : 0);
  for (let index = 0; index < buffer.length; index++) buffer[index] = items[index] ?? 0;
  return buffer;
}
