// The files of the prelude that are not in the snapshot. A program pays for each only when it first needs it.
//
// A file is in the snapshot if `index.js` imports it, however indirectly. So a file that is must reach one that is not
// through `library`. A file's top level must not load, that way, one that imports it.

import native from "../native.js";

/** @type {Map<string, any>} */
const loaded = new Map();

/**
 * The exports of a file, which the caller gives a type.
 *
 * @param {string} path from the top of the prelude
 * @returns {any}
 */
export function library(path) {
  if (!loaded.has(path)) loaded.set(path, native.importLibrary(path));
  return loaded.get(path);
}

/**
 * Gives `owner` a property whose value is made when it is first read.
 *
 * @param {object} owner
 * @param {string} name
 * @param {() => unknown} make
 * @param {boolean} [enumerable]
 */
export function defineLazily(owner, name, make, enumerable = true) {
  /** @type {(target: object, value: unknown) => unknown} */
  const settle = (target, value) => {
    Reflect.defineProperty(target, name, { value, enumerable, writable: true, configurable: true });
    return value;
  };
  Object.defineProperty(owner, name, {
    get: () => settle(owner, make()),
    set(value) {
      settle(this, value);
    },
    enumerable,
    configurable: true,
  });
}
