// The errors of compressing and decompressing.

import { coded } from "../checks.js";
import { codes, constants } from "./constants.js";

/**
 * @param {string} message
 * @param {number} errno
 */
export function zlibError(message, errno, code = codes[errno]) {
  return Object.assign(new Error(message), { errno, code });
}

export function cutShort() {
  return zlibError("unexpected end of file", constants.Z_BUF_ERROR);
}

/** @param {number} limit */
export function tooLarge(limit) {
  return coded(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${limit} bytes`);
}
