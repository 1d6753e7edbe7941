// The options that every kind of compression has.

import { isBinary } from "../bytes.js";
import { outOfRange, wrongType } from "../checks.js";
import { builtIn } from "../modules/built-ins.js";
import { constants } from "./constants.js";

/** @typedef {Record<string, any>} Options */

const { kMaxLength } = builtIn("buffer");

/**
 * Returns `value` if it is in range, and nothing if it is missing or `NaN`.
 *
 * @param {string} name
 * @param {unknown} value
 * @param {number} least
 * @param {number} most
 */
export function numberIn(name, value, least, most) {
  if (value === undefined || Number.isNaN(value)) return undefined;
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if (!Number.isFinite(value)) throw outOfRange(name, "a finite number", value);
  if (value >= least && value <= most) return Math.trunc(value);
  throw outOfRange(name, most === Infinity ? `>= ${least}` : `>= ${least} and <= ${most}`, value);
}

/**
 * @param {Options} options
 * @param {number} finish the kind of flush that ends a stream
 * @param {number} lastFlush the highest kind
 */
export function commonSettings(options, finish, lastFlush) {
  return {
    chunkSize: numberIn("options.chunkSize", options.chunkSize, 64, Infinity) ?? constants.Z_DEFAULT_CHUNK,
    flush: numberIn("options.flush", options.flush, 0, lastFlush) ?? 0,
    finishFlush: numberIn("options.finishFlush", options.finishFlush, 0, lastFlush) ?? finish,
    limit: numberIn("options.maxOutputLength", options.maxOutputLength, 1, kMaxLength) ?? kMaxLength,
    lastFlush,
  };
}

/** @param {unknown} dictionary */
export function checkDictionary(dictionary) {
  if (dictionary === undefined || isBinary(dictionary)) return;
  throw wrongType("options.dictionary", "an instance of Buffer, TypedArray, DataView, or ArrayBuffer", dictionary);
}
