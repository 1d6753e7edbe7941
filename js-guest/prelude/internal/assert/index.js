// The assertions that compare values, and the two functions that hold all of them: `assert` and `assert.strict`.

import { missingArguments, wrongType } from "../checks.js";
import { inspect } from "../inspect.js";
import { isDeepEqual, isDeepStrictEqual, isPartlyEqual } from "../util/equal.js";
import { types } from "../util/types.js";
import { AssertionError, failure } from "./error.js";
import { falsyMessage } from "./source.js";
import { doesNotReject, doesNotThrow, rejects, throws } from "./throws.js";

/** @type {(a: unknown, b: unknown) => boolean} */
// biome-ignore lint/suspicious/noDoubleEquals: this is what `assert.equal` means
const isLooselyEqual = (a, b) => a == b || (Number.isNaN(a) && Number.isNaN(b));

/**
 * @param {string} name
 * @param {(actual: unknown, expected: unknown) => boolean} compare
 * @param {string} [operator]
 */
function comparison(name, compare, operator = name) {
  const wanted = !name.startsWith("not");
  /** @param {unknown[]} args */
  const check = (...args) => {
    if (args.length < 2) throw missingArguments("actual", "expected");
    const [actual, expected, message] = args;
    if (compare(actual, expected) !== wanted) throw failure({ actual, expected, message, operator });
  };
  return Object.defineProperty(check, "name", { value: name });
}

/** @param {"match" | "doesNotMatch"} operator */
function matching(operator) {
  /** @type {(actual: unknown, expected: RegExp, message?: unknown) => void} */
  const check = (actual, expected, message) => {
    if (!types.isRegExp(expected)) throw wrongType("regexp", "an instance of RegExp", expected);
    if (typeof actual === "string" && (expected.exec(actual) !== null) === (operator === "match")) return;
    const verb = operator === "match" ? "did not match" : "was expected to not match";
    const reason =
      typeof actual === "string"
        ? `The input ${verb} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    throw failure({ actual, expected, message: message || undefined, operator }, reason);
  };
  return Object.defineProperty(check, "name", { value: operator });
}

/** @param {string} name */
function truthiness(name) {
  /** @param {unknown[]} args */
  const check = (...args) => {
    const [actual, message] = args;
    if (actual) return;
    const reason = args.length === 0 ? "No value argument passed to `assert.ok()`" : message ? "" : falsyMessage();
    throw failure({ actual, expected: true, message, operator: "==" }, reason);
  };
  return Object.defineProperty(check, "name", { value: name });
}

/** @param {any[]} args a message, or in the older form two values, a message and an operator */
function fail(...args) {
  if (args.length < 2) throw failure({ message: args[0], operator: "fail" }, "Failed");
  const [actual, expected, message, operator = args.length === 2 ? "!=" : "fail"] = args;
  throw failure({ actual, expected, message, operator });
}

/** @param {any} actual */
function ifError(actual) {
  if (actual === undefined || actual === null) return;
  const hasMessage = typeof actual === "object" && typeof actual.message === "string";
  const shown = hasMessage ? actual.message || (actual.constructor?.name ?? "") : inspect(actual);
  throw failure({ actual, expected: null, message: `ifError got unwanted exception: ${shown}`, operator: "ifError" });
}

const members = {
  AssertionError,
  fail,
  equal: comparison("equal", isLooselyEqual, "=="),
  notEqual: comparison("notEqual", isLooselyEqual, "!="),
  deepEqual: comparison("deepEqual", isDeepEqual),
  notDeepEqual: comparison("notDeepEqual", isDeepEqual),
  deepStrictEqual: comparison("deepStrictEqual", isDeepStrictEqual),
  notDeepStrictEqual: comparison("notDeepStrictEqual", isDeepStrictEqual),
  strictEqual: comparison("strictEqual", Object.is),
  notStrictEqual: comparison("notStrictEqual", Object.is),
  partialDeepStrictEqual: comparison("partialDeepStrictEqual", isPartlyEqual),
  match: matching("match"),
  doesNotMatch: matching("doesNotMatch"),
  throws,
  rejects,
  doesNotThrow,
  doesNotReject,
  ifError,
};

const ok = truthiness("ok");
const strict = truthiness("strict");

export const assert = Object.assign(ok, members, { ok, strict });

Object.assign(strict, assert, {
  equal: members.strictEqual,
  notEqual: members.notStrictEqual,
  deepEqual: members.deepStrictEqual,
  notDeepEqual: members.notDeepStrictEqual,
});
