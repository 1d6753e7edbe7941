// The message of a failed comparison, in Node's words.

import { inspect } from "../inspect.js";
import { differences } from "../util/diff.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
  strictEqual: "Expected values to be strictly equal:",
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};

const MOST_LINES = 50;
/** How many unchanged lines are shown after a change. */
const CONTEXT = 5;
/** Two values no longer than this together are shown side by side. */
const SHORT = 12;
const TERMINAL_WIDTH = 80;
const LEGEND = "+ actual - expected";
const SKIPPED = "\n... Skipped lines";

/** @param {unknown} value */
export function showInFull(value) {
  const limits = { depth: 1000, maxArrayLength: Number.POSITIVE_INFINITY };
  return inspect(value, { ...limits, compact: false, customInspect: false, getters: true, sorted: true });
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string | undefined} operator
 * @param {unknown} custom the program's own message
 */
export function messageFor(actual, expected, operator = "undefined", custom = undefined) {
  const hasDiff = /^(deepStrict|partialDeepStrict|strict)Equal$/.test(operator);
  if (custom !== undefined && custom !== null) {
    return hasDiff ? withDiff(actual, expected, operator, String(custom)) : String(custom);
  }
  if (hasDiff) return withDiff(...withoutStacks(actual, expected), operator, "");
  if (operator in HEADINGS) return unwanted(actual, operator);

  const [left, right] = [showInFull(actual), showInFull(expected)];
  if (operator === "notDeepEqual" && left === right) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 1024);
  }
  const [first, second] = [cut(left, 512), cut(right, 512)];
  if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${first} ${operator} ${second}`;
  const not = operator === "deepEqual" ? "" : "not ";
  return `Expected values ${not}to be loosely deep-equal:\n\n${first}\n\nshould ${not}loosely deep-equal\n\n${second}`;
}

/** @type {(text: string, most: number) => string} */
const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 3)}...` : text);

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null;

/**
 * Two errors always differ in their stacks, which are not compared.
 *
 * @param {unknown[]} pair
 */
function withoutStacks(...pair) {
  /** @type {(error: any) => object} */
  const copy = (error) => {
    const made = Object.assign(Object.create(null), error);
    Object.defineProperties(made, { message: { value: error.message }, stack: { value: "" } });
    if (Object.hasOwn(error, "cause")) {
      Object.defineProperty(made, "cause", { value: error.cause instanceof Error ? copy(error.cause) : error.cause });
    }
    return Object.setPrototypeOf(made, Object.getPrototypeOf(error));
  };
  return /** @type {[unknown, unknown]} */ (pair.every((value) => value instanceof Error) ? pair.map(copy) : pair);
}

/**
 * @param {unknown} actual
 * @param {string} operator
 */
function unwanted(actual, operator) {
  const isByReference = operator === "notStrictEqual" && Object(actual) === actual;
  const heading = isByReference ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  const text = showInFull(actual);
  const lines = text.split("\n");
  if (lines.length === 1) return `${heading}${text.length > 5 ? "\n\n" : " "}${text}`;
  return `${heading}\n\n${lines.length > MOST_LINES ? [...lines.slice(0, 46), "..."].join("\n") : text}\n`;
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string} operator
 * @param {string} custom
 */
function withDiff(actual, expected, operator, custom) {
  const isByReference = operator === "strictEqual" && Object(actual) === actual && typeof actual === typeof expected;
  const usual = isByReference && expected ? 'Expected "actual" to be reference-equal to "expected":' : undefined;
  const heading = custom || usual || HEADINGS[operator];
  const [left, right] = [showInFull(actual), showInFull(expected)];
  if (!`${left}${right}`.includes("\n") && !(isObject(actual) && isObject(expected))) {
    return `${heading}\n${oneLineDiff(left, right, [actual, expected].filter((it) => typeof it === "string").length)}\n`;
  }
  const lines = left.split("\n");
  if (left !== right) return `${heading}\n${LEGEND}${lineDiff(lines, right.split("\n"), isObject(actual))}\n`;
  const same = lines.length > MOST_LINES ? `${SKIPPED}\n${lines.slice(0, MOST_LINES).join("\n")}\n...}` : `\n${left}`;
  return `${custom || "Values have same structure but are not reference-equal:"}\n${same}\n`;
}

/**
 * @param {string} left
 * @param {string} right
 * @param {number} strings how many of the two are in quotes
 */
function oneLineDiff(left, right, strings) {
  const length = left.length + right.length;
  if (length - 2 * strings <= SHORT && left.length > 0) return `\n${left} !== ${right}`;
  const first = length <= TERMINAL_WIDTH ? left.split("").findIndex((unit, index) => unit !== right[index]) : -1;
  return `${LEGEND}\n\n+ ${left}\n- ${right}${first >= 3 ? `\n${" ".repeat(first + 2)}^` : ""}`;
}

/**
 * @param {string[]} left
 * @param {string[]} right
 * @param {boolean} ignoresCommas
 */
function lineDiff(left, right, ignoresCommas) {
  /** @type {(a: string, b: string) => boolean} */
  const isSame = (a, b) => a === b || (ignoresCommas && (`${a},` === b || a === `${b},`));
  /** @type {string[]} */
  const shown = [];
  /** @type {string[]} */
  let unchanged = [];
  let note = "";
  for (const [change, line] of differences(left, right, isSame)) {
    if (change === 0) {
      if (unchanged.push(`  ${line}`) <= CONTEXT) shown.push(`  ${line}`);
      continue;
    }
    const hidden = unchanged.slice(CONTEXT);
    if (hidden.length > 2) note = SKIPPED;
    shown.push(...(hidden.length > 2 ? ["...", ...hidden.slice(-1)] : hidden), `${change > 0 ? "+" : "-"} ${line}`);
    unchanged = [];
  }
  return `${note}\n\n${shown.join("\n").trimEnd()}`;
}
