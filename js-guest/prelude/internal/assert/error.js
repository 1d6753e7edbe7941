// `AssertionError`.

import { expectObject } from "../checks.js";
import { inspect } from "../inspect.js";
import { messageFor } from "./message.js";

/**
 * @typedef {object} Details
 * @property {unknown} [actual]
 * @property {unknown} [expected]
 * @property {unknown} [message]
 * @property {string} [operator]
 * @property {"simple" | "full"} [diff]
 */

export class AssertionError extends Error {
  /** @param {Details} options */
  constructor(options) {
    expectObject("options", options);
    const { actual, expected, message, operator, diff = "simple" } = options;
    super(messageFor(actual, expected, operator, message));
    /** @type {(value: string) => unknown} */
    const rename = (value) => Object.defineProperty(this, "name", { value, writable: true, configurable: true });
    this.generatedMessage = !message;
    this.code = "ERR_ASSERTION";
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = diff;
    // The stack is written when it is read, and only it has the code beside the name.
    rename("AssertionError [ERR_ASSERTION]");
    this.stack = `${this.stack}`;
    rename("AssertionError");
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /**
   * The message has the values in full, so the properties need not.
   *
   * @param {number} _depth
   * @param {object} options
   */
  [inspect.custom](_depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

/**
 * What a failed assertion throws.
 *
 * @param {Details} details
 * @param {string} [reason] the message, unless the program gave one
 */
export function failure(details, reason) {
  if (details.message instanceof Error) return details.message;
  if (reason === undefined || (details.message ?? undefined) !== undefined) return new AssertionError(details);
  return Object.assign(new AssertionError({ ...details, message: reason }), { generatedMessage: true });
}
