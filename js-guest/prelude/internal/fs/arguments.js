// Checks the arguments that the functions of `fs` share, and gives each in one form.

import { Buffer } from "../../globals/buffer.js";
import { setImmediate } from "../../globals/timers.js";
import native from "../../native.js";
import { isEncoding } from "../buffer/encodings.js";
import { checkInteger, coded, expectType, invalidValue, wrongType } from "../checks.js";
import { library } from "../library.js";

/** @typedef {Record<string, any>} Options */

/** @type {Options} */
const NO_OPTIONS = Object.freeze({});
/** @type {Options} */
const AS_UTF8 = Object.freeze({ encoding: "utf8" });

/**
 * @param {unknown} file a string, its bytes or a `file:` URL
 * @returns {string}
 */
export function pathOf(file, name = "path") {
  const path = typeof file === "string" ? file : spell(file, name);
  if (path.includes("\0")) throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

/**
 * @param {any} file
 * @param {string} name
 */
function spell(file, name) {
  if (file instanceof Uint8Array) {
    if (!native.isUtf8(file)) throw invalidValue(name, file, "must be UTF-8 in the sandbox");
    return native.decodeUtf8(file);
  }
  const urls = typeof file === "object" ? library("internal/url/files.js") : undefined;
  if (urls?.isUrl(file)) return urls.fileURLToPath(file);
  throw wrongType(name, "of type string or an instance of Buffer or URL", file);
}

/** @param {unknown} fd */
export function descriptorOf(fd) {
  return checkInteger("fd", fd, 0, 2 ** 31 - 1);
}

/**
 * @param {any} options an encoding, or an object. A number is the index that `map` passes.
 * @returns {Options}
 */
export function optionsOf(options) {
  if (options === undefined) return NO_OPTIONS;
  if (options === "utf8") return AS_UTF8;
  if (typeof options === "number" || typeof options === "function") return NO_OPTIONS;
  const given = typeof options === "string" || options === null ? { encoding: options } : options;
  if (typeof given !== "object") throw wrongType("options", "one of type string or object", options);
  const { encoding, signal } = given;
  if (encoding && encoding !== "buffer" && !isEncoding(encoding)) {
    throw invalidValue("encoding", encoding, "is invalid encoding");
  }
  if (signal !== undefined && (typeof signal !== "object" || signal === null || !("aborted" in signal))) {
    throw wrongType("options.signal", "an instance of AbortSignal", signal);
  }
  return given;
}

/**
 * The option of that name, which must be a boolean if it is given.
 *
 * @param {Options} options
 * @param {string} name
 * @returns {boolean}
 */
export function switchOf(options, name, otherwise = false) {
  const value = options[name];
  if (value === undefined) return otherwise;
  expectType(`options.${name}`, value, "boolean");
  return value;
}

/** @param {any} options those of a function that takes a `signal` */
export function throwIfAborted(options) {
  if (options?.signal?.aborted === true) throw abortErrorOf(options.signal);
}

/**
 * Gives a program the turn in which Node would be working, to abort in.
 *
 * @template T
 * @param {any} options
 * @param {T} result
 * @returns {T | Promise<T>}
 */
export function unlessAborted(options, result) {
  if (options?.signal === undefined) return result;
  return new Promise((resolve) => setImmediate(resolve)).then(() => {
    throwIfAborted(options);
    return result;
  });
}

/** @param {{ reason: unknown }} signal */
export function abortErrorOf(signal) {
  const error = new Error("The operation was aborted", { cause: signal.reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
}

/**
 * The permissions for something new, or `undefined` for the usual ones.
 *
 * @param {unknown} mode
 */
export function modeOf(mode) {
  return mode === undefined || mode === null ? undefined : fullModeOf(mode) & 0o777;
}

/** @param {unknown} mode */
export function fullModeOf(mode) {
  if (typeof mode === "string" && !/^[0-7]+$/.test(mode)) {
    throw invalidValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  }
  return checkInteger("mode", typeof mode === "string" ? Number.parseInt(mode, 8) : mode, 0, 2 ** 32 - 1);
}

/**
 * The three bits that `access` and `copyFile` call a mode.
 *
 * @param {unknown} mode
 */
export function bitsOf(mode) {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== "number") throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "mode must be int32 or null/undefined");
  if (!(mode > -1 && mode < 8)) throw coded(RangeError, "ERR_OUT_OF_RANGE", "mode is out of range: >= 0 && <= 7");
  return Math.trunc(mode);
}

/**
 * A time as the host takes it, to the microsecond, which is as much as a number of seconds holds.
 *
 * @param {unknown} time a `Date`, or seconds. A negative number stands for now.
 * @returns {[seconds: number, nanoseconds: number]}
 */
export function timeOf(time, name = "time") {
  let seconds = typeof time === "string" ? Number(time) : time;
  if (time instanceof Date) seconds = time.getTime() / 1e3;
  if (typeof seconds !== "number" || !Number.isFinite(seconds)) {
    throw wrongType(name, "an instance of Date or an Time in seconds", time);
  }
  const exact = typeof time === "number" && time < 0 ? Date.now() / 1e3 : seconds;
  const whole = Math.floor(exact);
  const microseconds = Math.round((exact - whole) * 1e6);
  return microseconds === 1e6 ? [whole + 1, 0] : [whole, microseconds * 1e3];
}

/** @param {unknown} time as for `timeOf` */
export function secondsOf(time, name = "time") {
  const [seconds, nanoseconds] = timeOf(time, name);
  return seconds + nanoseconds / 1e9;
}

/** @param {unknown} encoding */
export function isUtf8(encoding) {
  return encoding === "utf8" || encoding === "utf-8" || /^utf-?8$/i.test(String(encoding));
}

/**
 * What is to be written: bytes, or a string that stands for its UTF-8, so that a long one can be encoded in pieces.
 *
 * @param {unknown} data
 * @param {unknown} encoding
 * @returns {string | Uint8Array}
 */
export function contentOf(data, encoding, name = "data") {
  if (typeof data === "string") return !encoding || isUtf8(encoding) ? data : Buffer.from(data, encoding);
  if (ArrayBuffer.isView(data)) return viewOf(data);
  throw wrongType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

/**
 * The bytes of a view, in the same memory.
 *
 * @param {unknown} buffer
 * @returns {Uint8Array}
 */
export function viewOf(buffer) {
  if (buffer instanceof Uint8Array) return buffer;
  if (ArrayBuffer.isView(buffer)) return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  throw wrongType("buffer", "an instance of Buffer, TypedArray, or DataView", buffer);
}

/**
 * A name or a path in the encoding that was asked for.
 *
 * @param {string} name
 * @param {string | null | undefined} encoding
 */
export function encodeName(name, encoding) {
  if (!encoding || isUtf8(encoding)) return name;
  return encoding === "buffer" ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}
