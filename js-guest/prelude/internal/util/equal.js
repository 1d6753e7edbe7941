// Deep equality: strict, loose, and partial, where the second value need only be found within the first.

import native from "../../native.js";
import { bytesOf, isBinary } from "../bytes.js";
import { types } from "./types.js";

/** @typedef {(actual: unknown, expected: unknown) => boolean} Equal */

/** @type {Equal} */
export const isDeepStrictEqual = (actual, expected) => new Comparison("strict").equal(actual, expected);
/** @type {Equal} */
export const isDeepEqual = (actual, expected) => new Comparison("loose").equal(actual, expected);
/** @type {Equal} */
export const isPartlyEqual = (actual, expected) => new Comparison("partial").equal(actual, expected);

const { propertyIsEnumerable: isEnumerable, toString: tagOf } = Object.prototype;

/** @type {Record<string, { prototype: { valueOf(): unknown } }>} the classes whose objects hold one primitive */
const BOXES = { BigInt, Boolean, Date, Number, String, Symbol };

/** Listing the keys of a typed array makes a string for every index, so a longer one's other properties are not compared. */
const LONGEST_KEYED_ARRAY = 256;

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null;

/** @param {object} object */
const kindOf = (object) => native.classOf(native.proxyTarget(object) ?? object);

class Comparison {
  /** @type {Map<object, Set<object>>} the pairs being compared: one that is met again is part of a cycle */
  #open = new Map();
  #isLoose;
  #isPartial;

  /** @param {"strict" | "loose" | "partial"} mode */
  constructor(mode) {
    this.#isLoose = mode === "loose";
    this.#isPartial = mode === "partial";
  }

  /** @type {(a: any, b: any) => boolean} */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    // biome-ignore lint/suspicious/noDoubleEquals: this is what loose means
    if (!isObject(a) || !isObject(b)) return this.#isLoose && !isObject(a) && !isObject(b) && a == b;
    const kind = kindOf(a);
    if (kind !== kindOf(b) || tagOf.call(a) !== tagOf.call(b)) return false;
    if (!this.#isLoose && !this.#isPartial && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;

    const comparedWith = this.#open.get(a) ?? new Set();
    if (comparedWith.has(b)) return true;
    this.#open.set(a, comparedWith.add(b));
    const same = this.#sameContents(a, b, kind) && this.#sameProperties(a, b);
    comparedWith.delete(b);
    return same;
  }

  /** @type {(a: number, b: number) => boolean} */
  #sizesFit(a, b) {
    return this.#isPartial ? a >= b : a === b;
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameProperties(a, b) {
    const keys = this.#keysOf(b);
    if (!this.#isPartial && keys.length !== this.#keysOf(a).length) return false;
    return keys.every((key) => isEnumerable.call(a, key) && this.equal(a[key], b[key]));
  }

  /** @param {any} object */
  #keysOf(object) {
    const isTyped = types.isTypedArray(object);
    /** @type {(string | symbol)[]} */
    let keys = isTyped && object.length > LONGEST_KEYED_ARRAY ? [] : Object.keys(object);
    if (isTyped) keys = keys.slice(object.length);
    else if (this.#isPartial && Array.isArray(object)) keys = keys.filter((key) => !/^\d+$/.test(String(key)));
    if (this.#isLoose) return keys;
    return keys.concat(Object.getOwnPropertySymbols(object).filter((key) => isEnumerable.call(object, key)));
  }

  /**
   * Compares what two objects of one kind hold besides their properties.
   *
   * @type {(a: any, b: any, kind: string) => boolean}
   */
  #sameContents(a, b, kind) {
    if (kind === "Array") return this.#isPartial ? this.#holdsInOrder(a, b) : a.length === b.length;
    if (kind === "Error" || a instanceof Error) return this.#sameError(a, b);
    // A URL keeps all of its state in private fields.
    if (kind === "Object") return a[Symbol.toStringTag] !== "URL" || a.href === b.href;
    if (kind === "RegExp") return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
    if (kind === "Map" || kind === "Set") return this.#sizesFit(a.size, b.size) && this.#sameEntries(a, b, kind);
    if (isBinary(a)) return this.#sameBytes(a, b, kind);
    const unbox = BOXES[kind]?.prototype.valueOf;
    return unbox ? Object.is(unbox.call(a), unbox.call(b)) : kind !== "WeakMap" && kind !== "WeakSet";
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameError(a, b) {
    if (!this.#isPartial && Object.hasOwn(a, "cause") !== Object.hasOwn(b, "cause")) return false;
    return ["name", "message", "cause", "errors"].every((key) => {
      return (this.#isPartial && (b[key] === undefined || b[key] === "")) || this.equal(a[key], b[key]);
    });
  }

  /** @type {(a: any, b: any, kind: string) => boolean} */
  #sameBytes(a, b, kind) {
    if (this.#isLoose && kind.startsWith("Float")) {
      return a.length === b.length && Array.from(a).every((number, index) => number === b[index]);
    }
    const [left, right] = [bytesOf("a", a), bytesOf("b", b)];
    if (!this.#isPartial) return native.compareBytes(left, right) === 0;
    return types.isTypedArray(a) ? this.#holdsInOrder(a, b) : this.#holdsInOrder(left, right);
  }

  /** @type {(list: ArrayLike<unknown>, wanted: ArrayLike<unknown>) => boolean} */
  #holdsInOrder(list, wanted) {
    const items = Object.values(wanted);
    let found = 0;
    for (const item of Object.values(list)) if (found < items.length && this.equal(item, items[found])) found++;
    return list.length >= wanted.length && found === items.length;
  }

  /** @type {(a: Map<unknown, unknown>, b: Map<unknown, unknown>, kind: "Map" | "Set") => boolean} */
  #sameEntries(a, b, kind) {
    const wanted = [...b.entries()].filter(([key, value]) => {
      return isObject(key) || !a.has(key) || (kind === "Map" && !this.equal(a.get(key), value));
    });
    if (wanted.length === 0) return true;
    // The rest can only be paired by trying them.
    const wantedKeys = new Set(wanted.map(([key]) => key));
    const unpaired = new Set([...a.entries()].filter(([key]) => isObject(key) || wantedKeys.has(key) || !b.has(key)));
    return wanted.every(([key, value]) => {
      if (!isObject(key) && !this.#isLoose) return false;
      const match = unpaired.values().find((entry) => {
        return this.equal(entry[0], key) && (kind === "Set" || this.equal(entry[1], value));
      });
      return match !== undefined && unpaired.delete(match);
    });
  }
}
