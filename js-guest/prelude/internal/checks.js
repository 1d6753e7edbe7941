// Checks of arguments, whose errors have the classes and codes that Node gives them.

/**
 * @param {ErrorConstructor} Kind
 * @param {string} code
 * @param {string} message
 */
export function coded(Kind, code, message) {
  return Object.assign(new Kind(message), { code });
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
export function wrongType(name, expected, value) {
  const message = `The "${name}" ${name.includes(".") ? "property" : "argument"} must be ${expected}. Received ${describe(value)}`;
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
export function outOfRange(name, expected, value) {
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${value}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {"string" | "function" | "boolean"} type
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
function describe(value) {
  if (value === undefined || value === null) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  if (typeof value !== "string") return `type ${typeof value} (${String(value)})`;
  return `type string ('${value.length > 28 ? `${value.slice(0, 25)}...` : value}')`;
}
