// The assertions about what a function throws, or a promise is rejected with.

import { coded, describe, invalidValue, wrongType } from "../checks.js";
import { inspect } from "../inspect.js";
import { isDeepStrictEqual } from "../util/equal.js";
import { types } from "../util/types.js";
import { failure } from "./error.js";
import { messageFor } from "./message.js";

/** @typedef {[thrown: any] | []} Outcome */

/** Its name is shown in a diff. */
class Comparison {}

/** @type {(run: unknown, ...expectation: unknown[]) => void} */
export const throws = (run, ...expectation) => expectError("throws", outcomeOf(run), expectation);

/** @type {(run: unknown, ...expectation: unknown[]) => Promise<void>} */
export const rejects = async (run, ...expectation) => expectError("rejects", await settled(run), expectation);

/** @type {(run: unknown, ...expectation: unknown[]) => void} */
export const doesNotThrow = (run, ...expectation) => expectNone("doesNotThrow", outcomeOf(run), expectation);

/** @type {(run: unknown, ...expectation: unknown[]) => Promise<void>} */
export const doesNotReject = async (run, ...expectation) =>
  expectNone("doesNotReject", await settled(run), expectation);

/** @type {(run: unknown) => Outcome} */
function outcomeOf(run) {
  if (typeof run !== "function") throw wrongType("fn", "of type function", run);
  try {
    run();
    return [];
  } catch (thrown) {
    return [thrown];
  }
}

/** @type {(source: any) => Promise<Outcome>} */
async function settled(source) {
  const promise = typeof source === "function" ? source() : source;
  if (typeof promise !== "object" || typeof promise?.then !== "function" || typeof promise.catch !== "function") {
    if (promise === source) throw wrongType("promiseFn", "of type function or an instance of Promise", source);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describe(promise)}.`;
    throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
    return [];
  } catch (thrown) {
    return [thrown];
  }
}

/**
 * @param {"throws" | "rejects"} operator
 * @param {Outcome} outcome
 * @param {any[]} expectation what is expected and a message, or only the message
 */
function expectError(operator, outcome, expectation) {
  const [actual] = outcome;
  const isMessage = typeof expectation[0] === "string" && expectation.length === 1;
  const [expected, message] = isMessage ? [undefined, ...expectation] : expectation;
  if (Object(expected) !== expected && expected !== undefined && expected !== null) {
    throw wrongType("error", "of type function or an instance of Error, RegExp, or Object", expected);
  }
  if (isMessage && (actual === message || actual?.message === message)) {
    const problem = `The error ${actual === message ? "" : "message "}"${message}" is identical to the message.`;
    throw coded(TypeError, "ERR_AMBIGUOUS_ARGUMENT", `The "error/message" argument is ambiguous. ${problem}`);
  }
  if (outcome.length === 0) {
    const what = `${operator === "throws" ? "exception" : "rejection"}${expected?.name ? ` (${expected.name})` : ""}`;
    throw failure({ expected, message: `Missing expected ${what}${message ? `: ${message}` : "."}`, operator });
  }
  const reason = expected ? mismatch(actual, expected) : undefined;
  if (reason !== undefined) throw failure({ actual, expected, message: message || undefined, operator }, reason);
}

/**
 * Why `actual` is not what was expected, if it is not.
 *
 * @param {any} actual
 * @param {any} expected
 */
function mismatch(actual, expected) {
  if (types.isRegExp(expected)) {
    if (expected.exec(String(actual)) !== null) return undefined;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(actual))}\n`;
  }
  if (typeof expected !== "function") return propertyMismatch(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;

  const isError = actual instanceof Error || types.isNativeError(actual);
  if (Object.prototype.isPrototypeOf.call(Error, expected)) {
    const name = isError ? actual.constructor?.name || actual.name : inspect(actual, { depth: -1 });
    const received = name === expected.name ? "an error with identical name but a different prototype." : `"${name}"`;
    const quoted = isError && actual.message ? `\n\nError message:\n\n${actual.message}` : "";
    return `The error is expected to be an instance of "${expected.name}". Received ${received}${quoted}`;
  }
  const result = expected.call({}, actual);
  if (result === true) return undefined;
  const validator = `${expected.name ? `"${expected.name}" ` : ""}validation function`;
  const caught = isError ? `\n\nCaught error:\n\n${actual}` : "";
  return `The ${validator} is expected to return "true". Received ${inspect(result)}${caught}`;
}

/**
 * @param {any} actual
 * @param {any} expected
 */
function propertyMismatch(actual, expected) {
  if (typeof actual !== "object" || actual === null) return messageFor(actual, expected, "deepStrictEqual");
  const keys = Object.keys(expected).concat(expected instanceof Error ? ["name", "message"] : []);
  if (keys.length === 0) throw invalidValue("error", expected, "may not be an empty object");
  /** @param {string} key */
  const fits = (key) =>
    typeof actual[key] === "string" && types.isRegExp(expected[key]) && expected[key].exec(actual[key]) !== null;
  if (keys.every((key) => fits(key) || (key in actual && isDeepStrictEqual(actual[key], expected[key])))) return;

  /** @param {any} source */
  const compared = (source) => {
    const entries = keys.filter((key) => key in source).map((key) => [key, (fits(key) ? actual : source)[key]]);
    return Object.assign(new Comparison(), Object.fromEntries(entries));
  };
  return messageFor(compared(actual), compared(expected), "deepStrictEqual");
}

/**
 * @param {"doesNotThrow" | "doesNotReject"} operator
 * @param {Outcome} outcome
 * @param {any[]} expectation
 */
function expectNone(operator, outcome, expectation) {
  if (outcome.length === 0) return;
  const [actual] = outcome;
  const [expected, message] = typeof expectation[0] === "string" ? [undefined, ...expectation] : expectation;
  if (expected && typeof expected !== "function" && !types.isRegExp(expected)) {
    throw wrongType("expected", "of type function or an instance of RegExp", expected);
  }
  if (expected && mismatch(actual, expected) !== undefined) throw actual;
  const what = `${operator === "doesNotThrow" ? "exception" : "rejection"}${message ? `: ${message}` : "."}`;
  throw failure({ actual, expected, message: `Got unwanted ${what}\nActual message: "${actual?.message}"`, operator });
}
