// The built-in modules. Every file `modules/<name>.js` is one, and its default export is what `require` returns.

import { library } from "../library.js";

/** Those that Node gives only with `node:` in front, because packages had the names first. */
const NEED_PREFIX = /^(sea|sqlite|test)(\/|$)/;

/** @type {Set<string>} */
export const builtInNames = new Set();
/** @type {Map<string, any>} */
export const loadedBuiltIns = new Map();

/**
 * The name of the built-in module that `specifier` means, if it means one.
 *
 * @param {string} specifier
 */
export function builtInName(specifier) {
  const hasPrefix = specifier.startsWith("node:");
  const name = hasPrefix ? specifier.slice("node:".length) : specifier;
  return builtInNames.has(name) && (hasPrefix || !NEED_PREFIX.test(name)) ? name : undefined;
}

/**
 * @param {string} name
 * @returns {any}
 */
export function builtIn(name) {
  if (!loadedBuiltIns.has(name)) loadedBuiltIns.set(name, library(`modules/${name}.js`).default);
  return loadedBuiltIns.get(name);
}
