// `util.isDeepStrictEqual`.

import native from "../../native.js";
import { bytesOf, isBinary } from "../bytes.js";
import { types } from "./types.js";

/** @typedef {(a: unknown, b: unknown) => boolean} Equal */

/** @type {Equal} */
export function isDeepStrictEqual(first, second) {
  /** @type {Map<object, Set<object>>} the pairs being compared: one that is met again is part of a cycle */
  const open = new Map();

  /** @type {(a: any, b: any) => boolean} */
  function equal(a, b) {
    if (Object.is(a, b)) return true;
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
    if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b) || kindOf(a) !== kindOf(b)) return false;
    const comparedWith = open.get(a) ?? new Set();
    if (comparedWith.has(b)) return true;
    open.set(a, comparedWith.add(b));
    const [keys, others] = [keysOf(a), keysOf(b)];
    const same =
      keys.length === others.length &&
      sameContents(a, b, equal) &&
      keys.every((key) => Object.prototype.propertyIsEnumerable.call(b, key) && equal(a[key], b[key]));
    comparedWith.delete(b);
    return same;
  }
  return equal(first, second);
}

/** @param {object} object */
function kindOf(object) {
  return native.classOf(native.proxyTarget(object) ?? object);
}

/** @param {object} object */
function keysOf(object) {
  if (types.isTypedArray(object)) return [];
  return Reflect.ownKeys(object).filter((key) => Object.prototype.propertyIsEnumerable.call(object, key));
}

/**
 * Compares what two objects of one kind hold besides their properties.
 *
 * @param {any} a
 * @param {any} b
 * @param {Equal} equal
 */
function sameContents(a, b, equal) {
  if (Array.isArray(a)) return a.length === b.length;
  if (types.isDate(a) || types.isBoxedPrimitive(a)) return Object.is(a.valueOf(), b.valueOf());
  if (types.isRegExp(a)) return String(a) === String(b) && a.lastIndex === b.lastIndex;
  if (a instanceof Error)
    return ["name", "message", "cause", "errors"].every((key) => equal(Reflect.get(a, key), b[key]));
  if (types.isMap(a) || types.isSet(a)) return a.size === b.size && sameEntries(a, b, equal);
  if (isBinary(a)) return native.compareBytes(bytesOf("a", a), bytesOf("b", b)) === 0;
  // A URL keeps all of its state in private fields.
  return a[Symbol.toStringTag] !== "URL" || a.href === b.href;
}

/**
 * @param {Map<unknown, unknown>} a or a Set
 * @param {Map<unknown, unknown>} b
 * @param {Equal} equal
 */
function sameEntries(a, b, equal) {
  // Keys that are objects can only be paired by trying them.
  const unpaired = new Set([...b.entries()].filter(([key]) => Object(key) === key));
  return a.entries().every(([key, value]) => {
    if (Object(key) !== key) return b.has(key) && (types.isSet(a) || equal(value, b.get(key)));
    const match = unpaired.values().find((entry) => equal(key, entry[0]) && (types.isSet(a) || equal(value, entry[1])));
    return match !== undefined && unpaired.delete(match);
  });
}
