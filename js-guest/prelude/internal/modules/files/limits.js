// How much one program may import.

import { toolError } from "../../call.js";

const MOST_FILES = 10_000;
const MOST_IN_FILE = 12 << 20;
const MOST_IN_ALL = 64 << 20;
const DEEPEST = 500;

let files = 0;
let bytes = 0;
let depth = 0;

/** @type {(path: string, limit: string) => Error} */
const tooMuch = (path, limit) => toolError("too_large", `Cannot import ${path}: ${limit}`);

/**
 * Counts a file that is about to be read whole.
 *
 * @param {string} path
 * @param {number} size
 */
export function count(path, size) {
  if (size > MOST_IN_FILE) throw tooMuch(path, `it is larger than the limit of ${MOST_IN_FILE >> 20} MiB`);
  if (files >= MOST_FILES) throw tooMuch(path, `a program may import ${MOST_FILES} files`);
  if (bytes + size > MOST_IN_ALL) throw tooMuch(path, `a program may import ${MOST_IN_ALL >> 20} MiB in all`);
  files++;
  bytes += size;
}

/**
 * Does `load` as one more link in a chain of imports.
 *
 * @template T
 * @param {string} path
 * @param {() => T} load
 */
export function nested(path, load) {
  if (depth >= DEEPEST) throw tooMuch(path, `a chain of imports may be ${DEEPEST} files long`);
  depth++;
  try {
    return load();
  } finally {
    depth--;
  }
}
