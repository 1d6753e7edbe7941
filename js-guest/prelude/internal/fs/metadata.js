// The functions of `fs` that tell what is at a path, and that set its times.

import native from "../../native.js";
import { bitsOf, encodeName, optionsOf, pathOf, timeOf } from "./arguments.js";
import { checked, fsError, INVALID } from "./errors.js";
import { hostPath } from "./host-path.js";
import { operations } from "./operations.js";

/** @typedef {{ bigint?: boolean, throwIfNoEntry?: boolean } | null} StatOptions */

/**
 * @param {unknown} path
 * @param {StatOptions} [options]
 */
export function statSync(path, options) {
  return operations.stat("stat", pathOf(path), options?.bigint, options?.throwIfNoEntry === false);
}

/**
 * @param {unknown} path
 * @param {StatOptions} [options]
 */
export function lstatSync(path, options) {
  return operations.stat("lstat", pathOf(path), options?.bigint, options?.throwIfNoEntry === false);
}

/** @param {unknown} file */
export function existsSync(file) {
  let path;
  try {
    path = pathOf(file);
  } catch {
    // Nothing is at a path that is not valid.
    return false;
  }
  return operations.exists(path);
}

/**
 * @param {unknown} path
 * @param {unknown} [mode]
 */
export function accessSync(path, mode) {
  operations.access(pathOf(path), bitsOf(mode));
}

/**
 * @param {unknown} path
 * @param {unknown} [options]
 */
export function realpathSync(path, options) {
  const { encoding } = optionsOf(options);
  return encodeName(operations.realPathOfResolved(pathOf(path)), encoding);
}

/**
 * @param {unknown} path
 * @param {unknown} [options]
 */
realpathSync.native = (path, options) => {
  const { encoding } = optionsOf(options);
  return encodeName(operations.realPath(pathOf(path)), encoding);
};

/**
 * @param {unknown} link
 * @param {unknown} [options]
 */
export function readlinkSync(link, options) {
  const { encoding } = optionsOf(options);
  const path = pathOf(link);
  const response = native.file({ op: "readLink", path: hostPath(path, "readlink") });
  const isNoLink = response.failure?.code === "invalid_args" && response.failure.cause === "";
  if (isNoLink) throw fsError(INVALID, "readlink", path);
  return encodeName(checked(response, "readlink", path).target, encoding);
}

/**
 * @param {unknown} path
 * @param {unknown} atime
 * @param {unknown} mtime
 */
export function utimesSync(path, atime, mtime) {
  setTimes("utime", pathOf(path), atime, mtime);
}

/**
 * @param {unknown} path
 * @param {unknown} atime
 * @param {unknown} mtime
 */
export function lutimesSync(path, atime, mtime) {
  setTimes("lutime", pathOf(path), atime, mtime);
}

/**
 * @param {"utime" | "lutime"} syscall
 * @param {string} path
 * @param {unknown} atime
 * @param {unknown} mtime
 */
function setTimes(syscall, path, atime, mtime) {
  const times = { accessed: timeOf(atime), modified: timeOf(mtime) };
  const request = { op: "setTimes", path: hostPath(path, syscall), follow: syscall === "utime", ...times };
  checked(native.file(request), syscall, path);
}
