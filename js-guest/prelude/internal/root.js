// The name that a program has for the root of the file tools, wherever that really is.

/** It is the first working directory and `__dirname`. It is not `/`, so that `/etc/a` is refused and not silently moved. */
export const ROOT = "/mnt";

/** Where relative paths start, for `fs` and `path`. The tools of `nocturn` always start from the root. */
export const workingDirectory = { path: ROOT };

/**
 * The host starts a relative path from the root, so this makes it absolute if the program has moved.
 *
 * @param {string} path
 */
export function fromWorkingDirectory(path) {
  return workingDirectory.path === ROOT || path === "" || path[0] === "/" ? path : `${workingDirectory.path}/${path}`;
}
