// The members of a module that can be imported, promisified and extended, and that fail only when they are used.

import { absent } from "../unavailable.js";

export const NO_PROGRAMS = "a script cannot start programs; use fs, fetch, or a tool through nocturn.call";
export const NO_SOCKETS = "there are no sockets; use fetch";
export const ONE_THREAD = "it runs one thread of JavaScript; call the code directly, or put it in a plugin";

/**
 * @param {string} module
 * @param {string} advice
 * @param {string} names with spaces between
 * @returns {Record<string, () => never>}
 */
export function refused(module, advice, names) {
  /** @param {string} name */
  const member = (name) => Object.defineProperty(absent(`${module}.${name}`, advice), "name", { value: name });
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, member(name)]));
}
