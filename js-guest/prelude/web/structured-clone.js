// `structuredClone`: a deep copy that keeps cycles and built-in types, and drops prototypes.

import { coded } from "../internal/checks.js";
import { library } from "../internal/library.js";
import native from "../native.js";
import { Blob, File } from "./blob.js";
import { required } from "./interface.js";

/** @typedef {Map<unknown, any>} Copies each object that was reached, and its copy */

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** What `worker_threads.markAsUncloneable` was given. */
export const uncloneable = new WeakSet();

/** @type {(value: any) => object} */
const copyBox = (value) => Object(value.valueOf());

/**
 * By the engine's name for a class, the start of a copy: it still lacks the values that the original holds.
 *
 * @type {Record<string, (value: any, copies: Copies) => any>}
 */
const STARTS = {
  Array: (array) => new Array(array.length),
  ArrayBuffer(buffer) {
    if (buffer.detached) throw refusal("An ArrayBuffer is detached and");
    if (!buffer.resizable) return buffer.slice();
    const copy = new ArrayBuffer(buffer.byteLength, { maxByteLength: buffer.maxByteLength });
    new Uint8Array(copy).set(new Uint8Array(buffer));
    return copy;
  },
  BigInt: copyBox,
  Boolean: copyBox,
  DataView: (view, copies) => new DataView(clone(view.buffer, copies), view.byteOffset, view.byteLength),
  Date: (date) => new Date(date),
  DOMException: (error) => new DOMException(error.message, error.name),
  Error: (error) => new (ERRORS.find(({ name }) => name === error.name) ?? Error)(error.message),
  Map: () => new Map(),
  Number: copyBox,
  Object(value) {
    if (value instanceof File) return new File([value], value.name, value);
    return value instanceof Blob ? new Blob([value], value) : {};
  },
  RegExp: (pattern) => new RegExp(pattern),
  Set: () => new Set(),
  SharedArrayBuffer: (buffer) => buffer,
  String: copyBox,
};

for (const View of [
  ...[Int8Array, Int16Array, Int32Array, BigInt64Array, Float16Array, Float32Array, Float64Array],
  ...[Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array, BigUint64Array],
]) {
  STARTS[View.name] = (view, copies) => new View(clone(view.buffer, copies), view.byteOffset, view.length);
}

/** @param {...any} args a value, and perhaps `{transfer}` */
export function structuredClone(...args) {
  const [value, options] = required(args, "value");
  const transferred = transferredBy(options);
  const streams = transferred.filter((item) => !(item instanceof ArrayBuffer));
  const moved = streams.map((stream) => library("web/transfer-stream.js").transferStream(stream));
  const copy = clone(value, new Map(streams.map((stream, index) => [stream, moved[index]])));
  for (const item of transferred) if (item instanceof ArrayBuffer) item.transfer(0);
  return copy;
}

/** @type {(options: any) => unknown[]} */
function transferredBy(options) {
  /** @param {string} problem */
  const mistake = (problem) =>
    coded(TypeError, "ERR_INVALID_ARG_TYPE", `Failed to execute 'structuredClone': ${problem}`);
  if (options === undefined || options === null) return [];
  if (Object(options) !== options) throw mistake("Options cannot be converted to a dictionary");
  const { transfer = [] } = options;
  if (Object(transfer) !== transfer || !(Symbol.iterator in transfer)) {
    throw mistake("transfer in Options can not be converted to sequence.");
  }
  const items = [...transfer];
  const buffers = items.filter((item) => item instanceof ArrayBuffer);
  if (new Set(buffers).size < buffers.length || buffers.some((buffer) => buffer.detached)) {
    throw new DOMException("An ArrayBuffer can be transferred only once", "DataCloneError");
  }
  return items;
}

/**
 * @param {any} value
 * @param {Copies} copies
 * @returns {any}
 */
function clone(value, copies) {
  if (typeof value === "symbol" || typeof value === "function") throw refusal(String(value));
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);

  const kind = native.proxyTarget(value) === undefined ? native.classOf(value) : "Proxy";
  const copy = uncloneable.has(value) ? undefined : STARTS[kind]?.(value, copies);
  if (copy === undefined) throw refusal(`#<${kind}>`);
  copies.set(value, copy);

  if (kind === "Map") {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  } else if (kind === "Set") {
    for (const item of value) copy.add(clone(item, copies));
  } else if (kind === "Error") {
    for (const key of ["stack", "cause"]) if (key in value) define(copy, key, clone(value[key], copies), false);
  } else if (kind === "Object" || kind === "Array") {
    for (const key of Object.keys(value)) {
      const item = clone(value[key], copies);
      // Assigning to `__proto__` would set the prototype.
      if (key === "__proto__") define(copy, key, item, true);
      else copy[key] = item;
    }
  }
  return copy;
}

/**
 * @param {object} target
 * @param {string} key
 * @param {unknown} value
 * @param {boolean} enumerable
 */
function define(target, key, value, enumerable) {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

/** @param {string} what */
function refusal(what) {
  return new DOMException(`${what} could not be cloned.`, "DataCloneError");
}
