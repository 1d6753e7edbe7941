// Tool calls, which all of the prelude's APIs go through, and the errors that they throw.

import native from "../native.js";

const FAILURE_CODES = new Set(["denied", "unknown_tool", "invalid_args", "not_found", "too_large", "failed"]);

/**
 * What each tool error was made with, out of a program's sight. It outlives a change of its `code` to one of Node's.
 *
 * @type {WeakMap<object, { code: string, cause: string }>}
 */
const failures = new WeakMap();

/**
 * Calls a tool and returns its result, or throws an `Error` with the failure's `code`.
 *
 * @param {string} tool
 * @param {unknown} [args]
 */
export function call(tool, args = {}) {
  if (typeof tool !== "string") throw new TypeError("The tool's name must be a string");
  return send(JSON.stringify({ tool, args }));
}

/**
 * Sends any request of the ABI, and returns the result or throws the failure.
 *
 * @param {string} request
 */
export function send(request) {
  const response = native.call(request);
  if (typeof response === "string") return response;
  throw toolError(response.code, response.message, response.cause);
}

/**
 * @param {string} code
 * @param {string} message
 * @param {string} [cause]
 */
export function toolError(code, message, cause = "") {
  const error = Object.assign(new Error(message), { code });
  failures.set(error, { code, cause });
  return error;
}

/**
 * @param {string} tool
 * @param {unknown} [args]
 */
export function callJson(tool, args) {
  return JSON.parse(call(tool, args));
}

/**
 * The form for file operations, which return a promise. The call is made at once, so they keep their order and the
 * caller is in the stack of its error.
 *
 * @param {string} tool
 * @param {unknown} [args]
 */
export async function callLater(tool, args) {
  return call(tool, args);
}

/**
 * @param {string} tool
 * @param {unknown} [args]
 */
export async function callJsonLater(tool, args) {
  return JSON.parse(await callLater(tool, args));
}

/**
 * The tool-failure code that an error came with or carries.
 *
 * @param {object} error
 */
export function failureCode(error) {
  const code = failures.get(error)?.code ?? Reflect.get(error, "code");
  return FAILURE_CODES.has(code) ? /** @type {string} */ (code) : undefined;
}

/**
 * The host's name for why a tool call failed, such as `is_folder`, or else the empty string.
 *
 * @param {object} error
 */
export function failureCause(error) {
  return failures.get(error)?.cause ?? "";
}
