// Random bytes, numbers and keys, from the host's entropy.

import native from "../../native.js";
import { crypto } from "../../web/crypto.js";
import { bytesOf, isBinary } from "../bytes.js";
import { checkInteger, expectObject, expectType, invalidValue, outOfRange, wrongType } from "../checks.js";
import { queueTick } from "../queues.js";
import { callBack, encoded, LARGEST_INT32 } from "./arguments.js";
import { createSecretKey } from "./keys.js";

const MOST_AT_ONCE = 65_536;
const INTEGER_BYTES = 6;
const INTEGERS = 2 ** (8 * INTEGER_BYTES);

/**
 * @template {Uint8Array} Bytes
 * @param {Bytes} bytes
 */
export function fillRandomly(bytes) {
  for (let start = 0; start < bytes.length; start += MOST_AT_ONCE) {
    bytes.set(native.entropy(Math.min(MOST_AT_ONCE, bytes.length - start)), start);
  }
  return bytes;
}

/**
 * @param {unknown} size
 * @param {unknown} [callback]
 */
export function randomBytes(size, callback) {
  const length = byteCount("size", size, 1, LARGEST_INT32);
  const draw = () => encoded(fillRandomly(new Uint8Array(length)));
  return callback === undefined ? draw() : callBack(callback, draw);
}

/**
 * @param {any} buffer
 * @param {unknown} [offset] in elements, as is `size`
 * @param {unknown} [size]
 */
export function randomFillSync(buffer, offset = 0, size = undefined) {
  fillRandomly(partOf(buffer, offset, size));
  return buffer;
}

/**
 * @param {unknown} buffer
 * @param {...unknown} rest an offset and a size, each optional, and a callback
 */
export function randomFill(buffer, ...rest) {
  const found = rest.findIndex((argument) => typeof argument === "function");
  const [offset = 0, size] = found < 0 ? rest : rest.slice(0, found);
  const part = partOf(buffer, offset, size);
  callBack(rest[found < 0 ? 2 : found], () => {
    fillRandomly(part);
    return buffer;
  });
}

/** @param {...any} args an optional least value, a bound, and an optional callback */
export function randomInt(...args) {
  const hasMin = args[1] !== undefined && typeof args[1] !== "function";
  const [min, max, callback] = hasMin ? args : [0, ...args];
  if (callback !== undefined) expectType("callback", callback, "function");
  if (!Number.isSafeInteger(min)) throw wrongType("min", "a safe integer", min);
  if (!Number.isSafeInteger(max)) throw wrongType("max", "a safe integer", max);
  if (max <= min) throw outOfRange("max", `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= INTEGERS) throw outOfRange(hasMin ? "max - min" : "max", `<= ${INTEGERS - 1}`, range);

  // The numbers past the last whole multiple of the range would favour its low end.
  const fair = INTEGERS - (INTEGERS % range);
  let drawn;
  do drawn = native.entropy(INTEGER_BYTES).reduce((sum, byte) => sum * 256 + byte, 0);
  while (drawn >= fair);
  const result = min + (drawn % range);
  if (callback === undefined) return result;
  queueTick(() => callback(undefined, result));
}

/** @param {any} [options] */
export function randomUUID(options = {}) {
  expectObject("options", options);
  const { disableEntropyCache = false } = options;
  expectType("options.disableEntropyCache", disableEntropyCache, "boolean");
  return crypto.randomUUID();
}

/**
 * @param {unknown} type
 * @param {any} options
 */
export function generateKeySync(type, options) {
  expectType("type", type, "string");
  expectObject("options", options);
  const { length } = options;
  if (type === "hmac") checkInteger("options.length", length, 8, LARGEST_INT32);
  else if (type !== "aes") throw invalidValue("type", type, "must be a supported key type");
  else if (![128, 192, 256].includes(length)) {
    throw invalidValue("options.length", length, "must be one of: 128, 192, 256");
  }
  return createSecretKey(fillRandomly(new Uint8Array(length >> 3)));
}

/**
 * @param {unknown} type
 * @param {unknown} options
 * @param {unknown} callback
 */
export function generateKey(type, options, callback) {
  callBack(callback, () => generateKeySync(type, options));
}

/**
 * @param {any} buffer
 * @param {unknown} offset
 * @param {unknown} size
 */
function partOf(buffer, offset, size) {
  const unit = buffer?.BYTES_PER_ELEMENT ?? 1;
  if (!isBinary(buffer)) throw wrongType("buf", "an instance of ArrayBuffer or ArrayBufferView", buffer);
  const bytes = bytesOf("buf", buffer);
  const start = byteCount("offset", offset, unit, bytes.length);
  const end = size === undefined ? bytes.length : start + byteCount("size", size, unit, LARGEST_INT32);
  if (end > bytes.length) throw outOfRange("size + offset", `<= ${bytes.length}`, end);
  return bytes.subarray(start, end);
}

/**
 * @param {string} name
 * @param {unknown} count
 * @param {number} unit
 * @param {number} most
 */
function byteCount(name, count, unit, most) {
  if (typeof count !== "number") throw wrongType(name, "of type number", count);
  const bytes = count * unit;
  if (!(bytes >= 0 && bytes <= most)) throw outOfRange(name, `>= 0 && <= ${most}`, bytes);
  return Math.trunc(bytes);
}
