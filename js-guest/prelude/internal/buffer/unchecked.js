// The class whose instances are buffers. The global `Buffer` shares its prototype, and checks its arguments first.

import native from "../../native.js";
import { checkInteger, coded, outOfRange, wrongType } from "../checks.js";
import { inspect } from "../inspect.js";
import { encodingNamed } from "./encodings.js";
import { numberMethods } from "./numbers.js";
import { checkBytes, copyInto, MAX_LENGTH, viewBetween } from "./ranges.js";
import { search } from "./search.js";
import { codingMethods, fill, writeText } from "./text.js";

/** @typedef {string | number | Uint8Array} Pattern */

const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const { subarray } = Uint8Array.prototype;

export const printing = { maxBytes: 50 };

/** @extends {Uint8Array<ArrayBuffer>} */
export class UncheckedBuffer extends Uint8Array {
  /** @param {any} value @param {any} [offset] @param {number} [length] */
  // biome-ignore lint/complexity/noUselessConstructor: the implicit one is slower, since it spreads its arguments
  constructor(value, offset, length) {
    super(value, offset, length);
  }

  /** @returns {ArrayBuffer | undefined} */
  get parent() {
    return this instanceof UncheckedBuffer ? this.buffer : undefined;
  }

  /** @returns {number | undefined} */
  get offset() {
    return this instanceof UncheckedBuffer ? this.byteOffset : undefined;
  }

  /** @type {(encoding?: string, start?: number, end?: number) => string} */
  toString(encoding, start, end) {
    if (start === undefined && end === undefined) return this.length === 0 ? "" : encodingNamed(encoding).toText(this);
    const from = Math.max(Math.trunc(Number(start)) || 0, 0);
    const to = end === undefined ? this.length : Math.min(Math.trunc(end) || 0, this.length);
    return to <= from ? "" : encodingNamed(encoding).toText(viewBetween(this, from, to));
  }

  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  }

  /** @type {(start?: number, end?: number) => UncheckedBuffer} */
  subarray(start, end) {
    const part = subarray.call(this, start, end);
    return part instanceof UncheckedBuffer ? part : new UncheckedBuffer(part.buffer, part.byteOffset, part.length);
  }

  /**
   * Shares this one's memory, unlike a typed array's `slice`.
   *
   * @type {(start?: number, end?: number) => UncheckedBuffer}
   */
  slice(start, end) {
    return /** @type {UncheckedBuffer} */ (subarray.call(this, start, end));
  }

  /** @param {Uint8Array} other */
  equals(other) {
    return native.compareBytes(this, checkBytes("otherBuffer", other)) === 0;
  }

  /** @type {(target: Uint8Array, ...bounds: (number | undefined)[]) => number} */
  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    const other = comparedPart("target", checkBytes("target", target), targetStart, targetEnd);
    return native.compareBytes(comparedPart("source", this, sourceStart, sourceEnd), other);
  }

  /** @type {(target: ArrayBufferView, targetStart?: number, sourceStart?: number, sourceEnd?: number) => number} */
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = undefined) {
    const source = copiedBytes("source", this);
    const into = copiedBytes("target", target);
    const offset = copyIndex("targetStart", targetStart);
    const start = Math.floor(sourceStart) || 0;
    if (start < 0 || start > source.length) throw outOfRange("sourceStart", `>= 0 && <= ${source.length}`, start);
    const end = sourceEnd === undefined ? source.length : copyIndex("sourceEnd", sourceEnd);
    return copyInto(into, offset, viewBetween(source, start, end));
  }

  /**
   * The encoding may take the place of the offset or of the length.
   *
   * @type {(text: string, offset?: any, length?: any, encoding?: any) => number}
   */
  write(text, offset, length, encoding) {
    if (offset === undefined) return writeText(this, text, 0, this.length, encodingNamed());
    if (typeof offset === "string" && length === undefined) {
      return writeText(this, text, 0, this.length, encodingNamed(offset || undefined));
    }
    checkInteger("offset", offset, 0, this.length);
    const isNamed = typeof length === "string";
    const room = isNamed || length === undefined ? this.length : checkInteger("length", length, 0, this.length);
    return writeText(this, text, offset, room, encodingNamed((isNamed ? length : encoding) || undefined));
  }

  /** @type {(value: Pattern, start?: any, end?: any, encoding?: any) => this} */
  fill(value, start, end, encoding) {
    if (typeof value !== "string") fill(this, value, start, end);
    else if (start === undefined || typeof start === "string") fill(this, value, undefined, undefined, start);
    else if (typeof end === "string") fill(this, value, start, undefined, end);
    else fill(this, value, start, end, encoding);
    return this;
  }

  /** @type {(value: Pattern, offset?: any, encoding?: string) => number} */
  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  }

  /** @type {(value: Pattern, offset?: any, encoding?: string) => number} */
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  }

  /** @type {(value: Pattern, offset?: any, encoding?: string) => boolean} */
  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, false) !== -1;
  }

  swap16() {
    return swap(this, 2);
  }

  swap32() {
    return swap(this, 4);
  }

  swap64() {
    return swap(this, 8);
  }
}

/** @type {(this: Uint8Array, depth?: number, options?: object) => string} */
function print(_depth, options) {
  const shown = viewBetween(this, 0, printing.maxBytes);
  const more = this.length - shown.length;
  const rest = more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : "";
  const parts = [shown.toHex().replace(/..\B/g, "$& ") + rest];
  // The engine lists every index along with the other keys, which would take long for a large buffer.
  const keys = options && this.length <= 4096 ? Object.keys(this).slice(this.length) : [];
  if (keys.length > 0) {
    const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(this, key)]));
    parts.push(inspect(extras, { ...options, breakLength: Number.POSITIVE_INFINITY, compact: true }).slice(2, -2));
  }
  return `<${this.constructor.name} ${parts.filter(Boolean).join(", ")}>`;
}

Object.assign(UncheckedBuffer.prototype, numberMethods, codingMethods, {
  inspect: print,
  [INSPECT]: print,
  toLocaleString: UncheckedBuffer.prototype.toString,
});

/** @param {string} side @param {Uint8Array} bytes */
function comparedPart(side, bytes, start = 0, end = bytes.length) {
  checkInteger(`${side}Start`, start, 0, MAX_LENGTH);
  return viewBetween(bytes, start, checkInteger(`${side}End`, end, 0, bytes.length));
}

/** @param {string} name @param {unknown} view */
function copiedBytes(name, view) {
  if (!ArrayBuffer.isView(view)) throw wrongType(name, "an instance of Buffer or Uint8Array", view);
  return view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** @param {string} name @param {number} value */
function copyIndex(name, value) {
  const index = Math.floor(value) || 0;
  if (index < 0) throw outOfRange(name, ">= 0", index);
  return index;
}

/** @template {Uint8Array} T @param {T} bytes @param {number} width */
function swap(bytes, width) {
  if (bytes.length % width !== 0) {
    throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${width * 8}-bits`);
  }
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low] ?? 0;
      bytes[low] = bytes[high] ?? 0;
      bytes[high] = byte;
    }
  }
  return bytes;
}
