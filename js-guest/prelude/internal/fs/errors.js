// Gives a failure of the host's the code, message and fields that Node's `fs` would.

import { toolError } from "../call.js";

/** @import { Failure, FileResponse } from "../../native.js" */

/** @type {Record<string, [errno: number, text: string]>} */
const CODES = {
  EACCES: [-13, "permission denied"],
  EBADF: [-9, "bad file descriptor"],
  EEXIST: [-17, "file already exists"],
  EFBIG: [-27, "file too large"],
  EINVAL: [-22, "invalid argument"],
  EIO: [-5, "i/o error"],
  EISDIR: [-21, "illegal operation on a directory"],
  ELOOP: [-40, "too many symbolic links encountered"],
  EMFILE: [-24, "too many open files"],
  ENAMETOOLONG: [-36, "name too long"],
  ENOENT: [-2, "no such file or directory"],
  ENOSPC: [-28, "no space left on device"],
  ENOSYS: [-38, "function not implemented"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
  ENOTSUP: [-95, "operation not supported on socket"],
};

/** @type {Record<string, string>} */
const BY_CODE = {
  denied: "EACCES",
  invalid_args: "EINVAL",
  not_found: "ENOENT",
  too_large: "EFBIG",
  unknown_tool: "ENOSYS",
};

/** @type {Record<string, string>} */
const BY_CAUSE = {
  exists: "EEXIST",
  is_folder: "EISDIR",
  link_loop: "ELOOP",
  name_too_long: "ENAMETOOLONG",
  no_access: "EACCES",
  no_space: "ENOSPC",
  not_a_folder: "ENOTDIR",
  not_empty: "ENOTEMPTY",
  not_open: "EBADF",
  too_many_open: "EMFILE",
  unsupported: "ENOTSUP",
};

/** Node's message says all of these. Any other failure keeps the host's message too, which says why or what to do. */
const SELF_EXPLANATORY = ["EBADF", "EEXIST", "EISDIR", "ELOOP", "ENAMETOOLONG", "ENOENT", "ENOTDIR", "ENOTEMPTY"];

/** Failures that the prelude finds for itself. */
export const NOT_FOUND = { code: "not_found", cause: "", message: "" };
export const INVALID = { code: "invalid_args", cause: "", message: "" };

/** @type {(cause: string, message?: string) => Failure} */
export const failed = (cause, message = "") => ({ code: "failed", cause, message });

/**
 * The failure's name in POSIX.
 *
 * @param {Failure} failure
 */
export function codeOf(failure) {
  return BY_CAUSE[failure.cause] ?? BY_CODE[failure.code] ?? "EIO";
}

/**
 * Node's error for a failure. If nothing catches it, it still ends the run as that failure.
 *
 * @param {Failure} failure
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 */
export function fsError(failure, syscall, path, dest) {
  const code = codeOf(failure);
  const [errno, text] = CODES[code] ?? [];
  let message = `${code}: ${text}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  const isExplained = SELF_EXPLANATORY.includes(code) || failure.cause === "no_access";
  if (!isExplained && failure.message !== "") message += `: ${failure.message}`;

  const error = toolError(failure.code, message);
  // So that it prints after `errno`.
  Reflect.deleteProperty(error, "code");
  return Object.assign(error, { errno, code, syscall }, path !== undefined && { path }, dest !== undefined && { dest });
}

/**
 * Returns the response, or throws its failure.
 *
 * @param {FileResponse} response
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 */
export function checked(response, syscall, path, dest) {
  if (response.failure !== undefined) throw fsError(response.failure, syscall, path, dest);
  return response;
}

/**
 * Whether the failure says that nothing can be at a path, rather than that the program may not look.
 *
 * @param {Failure} failure
 */
export function leadsNowhere(failure) {
  const { code, cause } = failure;
  return code === "not_found" || code === "invalid_args" || cause === "not_a_folder" || cause === "no_access";
}

/**
 * The form of error that Node has for what `rm` and `cp` find for themselves.
 *
 * @param {string} code
 * @param {string} headline
 * @param {{ code: string, message: string, path: string, syscall: string }} details
 */
export function systemError(code, headline, details) {
  const { syscall, path } = details;
  const errno = -(CODES[details.code]?.[0] ?? 0);
  const error = new Error(`${headline}: ${syscall} returned ${details.code} (${details.message}) ${path}`);
  Object.defineProperty(error, "name", { value: "SystemError", writable: true, configurable: true });
  return Object.assign(error, { code, info: { ...details, errno }, errno, syscall, path });
}
