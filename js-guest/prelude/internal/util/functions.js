// The small functions of the module `util` that many programs use.

import { process } from "../../globals/process.js";
import { expectType, wrongType } from "../checks.js";
import { format as formatValues } from "../format.js";
import { unpaint } from "../inspect/primitive.js";

export { TextDecoder, TextEncoder } from "../../web/text-coding.js";
export { inspect } from "../inspect.js";

/** @param {unknown[]} values */
export function format(...values) {
  return formatValues(values);
}

/**
 * @param {object} options
 * @param {unknown[]} values
 */
export function formatWithOptions(options, ...values) {
  if (typeof options !== "object" || options === null) throw wrongType("inspectOptions", "of type object", options);
  return formatValues(values, options);
}

/** @param {string} text */
export function stripVTControlCharacters(text) {
  expectType("str", text, "string");
  return unpaint(text);
}

/** @param {any} original */
export function promisify(original) {
  expectType("original", original, "function");
  const custom = original[promisify.custom];
  if (custom) {
    expectType("util.promisify.custom", custom, "function");
    return Object.defineProperty(custom, promisify.custom, { value: custom, configurable: true });
  }
  /** @type {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  const promised = function (...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, value: unknown) => void} */
      const settle = (error, value) => (error ? reject(error) : resolve(value));
      Reflect.apply(original, this, [...args, settle]);
    });
  };
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  const own = {
    ...Object.getOwnPropertyDescriptors(original),
    [promisify.custom]: { value: promised, configurable: true },
  };
  for (const key of Reflect.ownKeys(own)) Reflect.defineProperty(promised, key, Reflect.get(own, key));
  return promised;
}

promisify.custom = Symbol.for("nodejs.util.promisify.custom");

/** @type {Set<string>} */
const codesWarnedOf = new Set();

/**
 * @param {Function} original
 * @param {string} message
 * @param {string} [code]
 */
export function deprecate(original, message, code) {
  if (code !== undefined) expectType("code", code, "string");
  let hasWarned = false;
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  const deprecated = function (...args) {
    if (!hasWarned && !codesWarnedOf.has(code ?? "")) process.emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    if (code) codesWarnedOf.add(code);
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  };
  if (original.prototype) deprecated.prototype = original.prototype;
  Object.defineProperty(deprecated, "length", { value: original.length });
  return Object.setPrototypeOf(deprecated, original);
}

/**
 * @param {Function} child
 * @param {Function} parent
 */
export function inherits(child, parent) {
  if (child === undefined || child === null) throw wrongType("ctor", "of type function", child);
  if (parent === undefined || parent === null) throw wrongType("superCtor", "of type function", parent);
  if (parent.prototype === undefined) throw wrongType("superCtor.prototype", "of type object", undefined);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/**
 * A logger that is on if the variable NODE_DEBUG names its section.
 *
 * @param {string} section
 * @param {(log: Function) => void} [onFirstUse]
 */
export function debuglog(section, onFirstUse) {
  const name = `${section}`.toUpperCase();
  const patterns = process.env.NODE_DEBUG?.toUpperCase().split(",") ?? [];
  const enabled = patterns.some((text) => new RegExp(`^${text.split("*").map(RegExp.escape).join(".*")}$`).test(name));
  let notify = onFirstUse;
  /** @param {unknown[]} values */
  const log = (...values) => {
    const first = notify;
    notify = undefined;
    if (typeof first === "function") first(log);
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${formatValues(values)}\n`);
  };
  return Object.assign(log, { enabled });
}

export { debuglog as debug };
