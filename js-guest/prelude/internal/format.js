// Joins the arguments of `console.log` into a line, filling in `%s` and the like.

import { inspect } from "./inspect.js";

/** @typedef {Partial<import("./inspect.js").Options> | undefined} Options */

/** The prototypes whose `toString` says less than `inspect` does. */
const BUILT_IN = new Set(
  [Object, Array, BigInt, Boolean, Date, Error, Number, RegExp, String, Symbol].map((maker) => maker.prototype),
);

/** @type {Record<string, (value: any, options: Options) => string>} */
const DIRECTIVES = {
  "%s": (value, options) => {
    if (typeof value === "string" || typeof value === "function" || hasOwnText(value)) return String(value);
    return inspect(value, { ...options, colors: false, compact: 3, depth: 0 });
  },
  "%d": (value, options) => numeric(value, Number, options),
  "%i": (value, options) => numeric(value, Number.parseInt, options),
  "%f": (value, options) => numeric(typeof value === "bigint" ? Number(value) : value, Number.parseFloat, options),
  "%j": json,
  "%o": (value, options) => inspect(value, { ...options, showHidden: true, depth: 4 }),
  "%O": inspect,
  "%c": () => "",
};

/**
 * @param {unknown[]} values
 * @param {Options} [options]
 */
export function format(values, options) {
  const [template] = values;
  if (typeof template === "string" && values.length === 1) return template;
  /** @param {unknown} value */
  const plain = (value) => (typeof value === "string" ? value : inspect(value, options));
  if (typeof template !== "string" || !template.includes("%")) return values.map(plain).join(" ");

  let next = 1;
  const filled = template.replace(/%[%a-zA-Z]/g, (directive) => {
    if (directive === "%%") return "%";
    const convert = DIRECTIVES[directive];
    return convert !== undefined && next < values.length ? convert(values[next++], options) : directive;
  });
  return [filled, ...values.slice(next).map(plain)].join(" ");
}

/**
 * Whether an object has a way to become text that the language did not give it.
 *
 * @param {any} value
 */
function hasOwnText(value) {
  if (typeof value !== "object") return false;
  for (let holder = value; holder !== null && !BUILT_IN.has(holder); holder = Object.getPrototypeOf(holder)) {
    if (Object.hasOwn(holder, "toString") || Object.hasOwn(holder, Symbol.toPrimitive)) return true;
  }
  return false;
}

/**
 * @param {unknown} value
 * @param {(value: any) => number} convert
 * @param {Options} options
 */
function numeric(value, convert, options) {
  if (typeof value === "symbol") return "NaN";
  return inspect(typeof value === "bigint" ? value : convert(value), { ...options, colors: false });
}

/** @param {unknown} value */
function json(value) {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (error instanceof TypeError && error.message.includes("circular")) return "[Circular]";
    throw error;
  }
}
