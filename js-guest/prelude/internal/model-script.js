// What is different for a script that a model wrote: it may be TypeScript, and it has a value.

import { console } from "../globals/console.js";
import native from "../native.js";
import { inspect } from "./inspect.js";
import { transform } from "./typescript.js";

/** @import { Source } from "./sources.js" */

/** @type {unknown} */
let value;

/**
 * The code that runs in the place of a model's.
 *
 * @param {string} name
 * @param {Source} source which is told how the two differ
 * @param {string} code
 * @param {{ isKept?: boolean, mayBeTypescript?: boolean }} request
 */
export function fitModelScript(name, source, code, { isKept = false, mayBeTypescript = false }) {
  value = undefined;
  let { fitted } = native.compute("modelScript", { isKept }, code);
  if (fitted === null && mayBeTypescript) {
    const typed = transform(name, code, false, isKept);
    [code, source.map] = [typed.code, typed.map];
    ({ fitted } = native.compute("modelScript", { isKept }, code));
  }
  if (fitted === null) return code;
  source.edits = fitted.edits;
  Object.defineProperty(globalThis, "__nocturnValue", { value: keepValue, configurable: true });
  for (const global of fitted.names.filter((global) => !(global in globalThis)))
    Reflect.set(globalThis, global, undefined);
  return fitted.code;
}

/**
 * A rejection stays unhandled, since the promise that this makes is rejected too.
 *
 * @param {unknown} given
 * @param {boolean} [calls] whether a function stands for its result
 */
export function keepValue(given, calls = false) {
  const result = calls && typeof given === "function" ? given() : given;
  if (result instanceof Promise) result.then(keepValue);
  else if (result !== undefined) value = result;
}

/** Prints the value, unless the script has printed something itself. */
export function showValue() {
  if (value !== undefined && !native.hasPrinted()) console.log("%s", textOf(value));
  value = undefined;
}

/**
 * JSON if that loses nothing, and otherwise all of it as Node would show it.
 *
 * @param {unknown} shown
 */
function textOf(shown) {
  if (typeof shown === "string") return shown;
  try {
    return JSON.stringify(shown, refuseAllButData);
  } catch {
    return inspect(shown, { depth: 12, maxArrayLength: null, maxStringLength: null });
  }
}

/** @type {(key: string, part: unknown) => unknown} */
function refuseAllButData(_, part) {
  const isObject = typeof part === "object" && part !== null;
  const isPlain = isObject && (Array.isArray(part) || [Object.prototype, null].includes(Object.getPrototypeOf(part)));
  const isLost = ["function", "symbol"].includes(typeof part) || (typeof part === "number" && !Number.isFinite(part));
  if (isLost || (isObject && !isPlain)) throw new TypeError("It is not plain data");
  return part;
}
