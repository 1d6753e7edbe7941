// Tool calls, which all of the prelude's APIs but `fs` go through, and the errors that they throw.

import native from "../native.js";

const FAILURE_CODES = new Set(["denied", "unknown_tool", "invalid_args", "not_found", "too_large", "failed"]);

/**
 * The code that each tool error was made with, which outlives a change of its `code` to one of Node's.
 *
 * @type {WeakMap<object, string>}
 */
const originalCodes = new WeakMap();

/**
 * Calls a tool and returns its result, or throws an `Error` with the failure's `code`.
 *
 * @param {string} tool
 * @param {unknown} [args]
 * @param {"whole"} [form]
 */
export function call(tool, args = {}, form = undefined) {
  if (typeof tool !== "string") throw new TypeError("The tool's name must be a string");
  return send(JSON.stringify({ tool, args, form }));
}

/**
 * Sends any request of the ABI, and returns the result or throws the failure.
 *
 * @param {string} request
 */
export function send(request) {
  const response = native.call(request);
  if (typeof response === "string") return response;
  throw toolError(response.code, response.message);
}

/**
 * @param {string} code
 * @param {string} message
 */
export function toolError(code, message) {
  const error = Object.assign(new Error(message), { code });
  originalCodes.set(error, code);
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
  const code = originalCodes.get(error) ?? Reflect.get(error, "code");
  return FAILURE_CODES.has(code) ? /** @type {string} */ (code) : undefined;
}
