// Node's flags for opening a file, as the fields of the request `open`.

import { checkInteger, invalidValue } from "../checks.js";
import { constants } from "./constants.js";

const { O_APPEND, O_CREAT, O_DIRECTORY, O_DSYNC, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = constants;

export const REPLACE = O_WRONLY | O_CREAT | O_TRUNC;
export const APPEND = O_WRONLY | O_CREAT | O_APPEND;

/** @type {Map<unknown, number>} */
const NAMED = new Map();
for (const [names, flags] of Object.entries({
  r: O_RDONLY,
  "rs sr": O_RDONLY | O_DSYNC,
  w: REPLACE,
  "wx xw": REPLACE | O_EXCL,
  a: APPEND,
  "ax xa": APPEND | O_EXCL,
  "as sa": APPEND | O_DSYNC,
})) {
  for (const name of names.split(" ")) NAMED.set(name, flags).set(`${name}+`, (flags & ~O_WRONLY) | O_RDWR);
}

/** @param {unknown} flags a name such as `w+`, or a sum of constants */
export function flagsOf(flags) {
  const named = NAMED.get(flags);
  if (named !== undefined) return named;
  if (flags === undefined || flags === null) return O_RDONLY;
  if (typeof flags !== "number") throw invalidValue("flags", flags);
  return checkInteger("flags", flags, -(2 ** 31), 2 ** 31 - 1);
}

/**
 * The same flags for a caller that will not read, and so should not need `file_read`.
 *
 * @param {number} flags
 */
export function withoutReading(flags) {
  return flags & O_RDWR ? (flags & ~O_RDWR) | O_WRONLY : flags;
}

/** @param {number} flags */
export function fieldsOf(flags) {
  const write = (flags & (O_WRONLY | O_RDWR)) !== 0;
  const create = (flags & O_CREAT) !== 0;
  return {
    read: (flags & O_WRONLY) === 0,
    write,
    append: write && (flags & O_APPEND) !== 0,
    create,
    exclusive: create && (flags & O_EXCL) !== 0,
    truncate: (flags & O_TRUNC) !== 0,
    follow: (flags & O_NOFOLLOW) === 0,
    folder: (flags & O_DIRECTORY) !== 0,
  };
}
