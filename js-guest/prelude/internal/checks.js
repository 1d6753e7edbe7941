// Checks of arguments, whose errors have the classes and codes that Node gives them.

import { inspect } from "./inspect.js";

/**
 * Node's own errors have their code in their text.
 *
 * @this {Error & { code: string }}
 */
function codedText() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * @param {ErrorConstructor} Kind
 * @param {string} code
 * @param {string} message
 */
export function coded(Kind, code, message) {
  const error = Object.assign(new Kind(message), { code });
  if (!code.startsWith("ERR_")) return error;
  return Object.defineProperty(error, "toString", { value: codedText, writable: true, configurable: true });
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
export function wrongType(name, expected, value) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${expected}. Received ${describe(value)}`;
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
export function outOfRange(name, expected, value) {
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${showNumber(value)}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 */
export function invalidValue(name, value, reason = "is invalid") {
  const text = inspect(value);
  const shown = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return coded(TypeError, "ERR_INVALID_ARG_VALUE", `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`);
}

/** @param {string[]} names */
export function missingArguments(...names) {
  const quoted = names.map((name) => `"${name}"`);
  const list = quoted.length > 2 ? `${quoted.slice(0, -1).join(", ")}, and ${quoted.at(-1)}` : quoted.join(" and ");
  return coded(TypeError, "ERR_MISSING_ARGS", `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function expectObject(name, value) {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw wrongType(name, "of type object", value);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {"string" | "function" | "boolean" | "number"} type
 */
export function expectType(name, value, type) {
  if (typeof value !== type) throw wrongType(name, `of type ${type}`, value);
}

/**
 * Returns `value` if it is an integer from `least` to `most`.
 *
 * @param {string} name
 * @param {unknown} value
 * @param {number} least
 * @param {number} most
 * @param {string} [and] as Node spells it in this message
 */
export function checkInteger(name, value, least, most, and = "&&") {
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} ${and} <= ${most}`, value);
  return value;
}

/** @param {unknown} value */
export function describe(value) {
  if (value === undefined || value === null) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  if (typeof value !== "string") return `type ${typeof value} (${inspect(value, { colors: false })})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/** @param {string} name */
function roleOf(name) {
  return name.includes(".") ? "property" : "argument";
}

/** @param {any} value */
function showNumber(value) {
  const isLarge = (Number.isInteger(value) || typeof value === "bigint") && (value > 2 ** 32 || value < -(2 ** 32));
  if (!isLarge) return inspect(value);
  return `${String(value).replace(/(?<=[^-])(?=(.{3})+$)/g, "_")}${typeof value === "bigint" ? "n" : ""}`;
}
