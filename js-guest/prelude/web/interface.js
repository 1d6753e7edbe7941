// What the web's classes have in common: how they take strings, name themselves and print.

import { coded, missingArguments } from "../internal/checks.js";

/** @typedef {(value: unknown, options?: object) => string} Inspect */

export const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/**
 * A value as a string that UTF-8 can hold.
 *
 * @param {unknown} value
 */
export function wellFormed(value) {
  return textOf(value).toWellFormed();
}

/** @param {unknown} value */
export function textOf(value) {
  if (typeof value === "symbol") throw new TypeError("Cannot convert a Symbol value to a string");
  return `${value}`;
}

/** @param {string} name of the class */
export function invalidThis(name) {
  return coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${name}`);
}

/**
 * Returns `args` unless there are fewer of them than of `names`. An explicit `undefined` counts.
 *
 * @template {unknown[]} Args
 * @param {Args} args
 * @param {...string} names
 */
export function required(args, ...names) {
  if (args.length >= names.length) return args;
  throw missingArguments(...names);
}

/**
 * Gives a class its `Symbol.toStringTag` and enumerable members, and makes it print as its name and the fields that
 * `shown` picks.
 *
 * @template {object} T
 * @param {{ name: string, prototype: T }} Class
 * @param {string[] | ((instance: T) => object)} [shown]
 */
export function describeClass({ name, prototype }, shown) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== "constructor") Reflect.defineProperty(prototype, key, { enumerable: true });
  }
  if (shown === undefined) return;

  /** @type {(this: T, depth: number | null, options: object, inspect: Inspect) => unknown} */
  function print(depth, options, inspect) {
    if (!Object.prototype.isPrototypeOf.call(prototype, this)) throw invalidThis(name);
    if (depth !== null && depth < 0) return name === "Event" ? this.constructor.name : `[${this.constructor.name}]`;
    const fields = Array.isArray(shown) ? pick(this, shown) : shown?.(this);
    return `${this.constructor.name} ${inspect(fields, { ...options, depth })}`;
  }
  Object.defineProperty(prototype, INSPECT, { value: print, writable: true, configurable: true });
}

/**
 * @param {object} source
 * @param {string[]} names
 */
export function pick(source, names) {
  return Object.fromEntries(names.map((name) => [name, Reflect.get(source, name)]));
}
