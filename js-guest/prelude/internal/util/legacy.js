// The functions of `util` that Node 22 has deprecated, and old packages use.

import { Buffer } from "../../globals/buffer.js";
import { console } from "../../globals/console.js";
import { format } from "../format.js";
import { types } from "./types.js";

/** @type {(type: string) => (value: unknown) => boolean} */
const hasType = (type) => (value) => typeof value === type;

export const { isArray } = Array;
export const { isBuffer } = Buffer;
export const { isDate, isRegExp } = types;
export const isBoolean = hasType("boolean");
export const isFunction = hasType("function");
export const isNumber = hasType("number");
export const isString = hasType("string");
export const isSymbol = hasType("symbol");
export const isUndefined = hasType("undefined");

/** @param {unknown} value */
export const isNull = (value) => value === null;
/** @param {unknown} value */
export const isNullOrUndefined = (value) => value === null || value === undefined;
/** @param {unknown} value */
export const isObject = (value) => typeof value === "object" && value !== null;
/** @param {unknown} value */
export const isPrimitive = (value) => Object(value) !== value;
/** @param {unknown} value */
export const isError = (value) => types.isNativeError(value) || value instanceof Error;

/** @type {(target: any, source: any) => unknown} */
export function _extend(target, source) {
  for (const key of isObject(source) ? Object.keys(source) : []) target[key] = source[key];
  return target;
}

/** @param {unknown[]} values */
export function log(...values) {
  const [, month, day, , time] = new Date().toString().split(" ");
  console.log("%s - %s", `${Number(day)} ${month} ${time}`, format(values));
}
