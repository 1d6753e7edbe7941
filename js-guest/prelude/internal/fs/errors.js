// Gives the failure of a file tool the code, message and fields that Node's `fs` would.

import { failureCause, toolError } from "../call.js";

/** @type {Record<string, [errno: number, text: string]>} */
const CODES = {
  EACCES: [-13, "permission denied"],
  EEXIST: [-17, "file already exists"],
  EFBIG: [-27, "file too large"],
  EINVAL: [-22, "invalid argument"],
  EIO: [-5, "i/o error"],
  EISDIR: [-21, "illegal operation on a directory"],
  ENOENT: [-2, "no such file or directory"],
  ENOSYS: [-38, "function not implemented"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
};

/** @type {Record<string, string>} the codes whose error keeps the host's message too, which says what to do */
const BY_FAILURE = { denied: "EACCES", invalid_args: "EINVAL", too_large: "EFBIG", unknown_tool: "ENOSYS" };

/** @type {Record<string, string>} the causes that the host can give with the code `failed` */
const BY_CAUSE = { is_folder: "EISDIR", not_a_folder: "ENOTDIR", not_empty: "ENOTEMPTY" };

/** @typedef {[syscall: string, path: string, dest?: string]} Operation */

/**
 * An error that the prelude found for itself.
 *
 * @param {string} code
 * @param {Operation} operation
 */
export function fsError(code, ...operation) {
  return describe(toolError(code === "ENOENT" ? "not_found" : "failed", ""), code, "", operation);
}

/**
 * Runs tool calls, and rewrites the error of one that fails.
 *
 * @template T
 * @param {Operation} operation
 * @param {() => T} work
 */
export function asNode(operation, work) {
  try {
    return work();
  } catch (/** @type {any} */ error) {
    if (error?.code === "not_found") throw describe(error, "ENOENT", "", operation);
    const code = BY_CAUSE[failureCause(error)];
    if (error?.code === "failed") throw describe(error, code ?? "EIO", code ? "" : error.message, operation);
    const mapped = BY_FAILURE[error?.code];
    throw mapped === undefined ? error : describe(error, mapped, error.message, operation);
  }
}

/**
 * @param {Error} error changed in place, so that it still ends the run as the failure that it came from
 * @param {string} code
 * @param {string} detail
 * @param {Operation} operation
 */
function describe(error, code, detail, [syscall, path, dest]) {
  const [errno, text] = CODES[code] ?? [];
  const paths = dest === undefined ? `'${path}'` : `'${path}' -> '${dest}'`;
  const message = `${code}: ${text}, ${syscall} ${paths}${detail && `: ${detail}`}`;
  Reflect.deleteProperty(error, "code");
  return Object.assign(error, { message, errno, code, syscall, path }, dest === undefined ? {} : { dest });
}
