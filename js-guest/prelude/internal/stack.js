// Reads the stack that QuickJS records in an error, and gives `error.stack` the form that it has in Node.

import { asWritten } from "./sources.js";

/** @import { Place } from "./sources.js" */

/**
 * @typedef {object} Frame
 * @property {string} name the function's, or empty
 * @property {string} file
 * @property {number} line
 * @property {number} column from 1, in UTF-16 units if a source map gave it, and otherwise in UTF-8 bytes
 */

/** What QuickJS calls the prelude, which has no debug information, and text given to `eval` or `JSON.parse`. */
const NOT_FILES = ["<null>", "<input>"];
const NOT_NAMES = ["<anonymous>", "<eval>"];

const recorded = /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(Error.prototype, "stack")?.get);
const errorToString = Error.prototype.toString;

/** The modules that the loader makes up. */
const MADE_UP = /^(commonjs|nocturn|node):/;

/**
 * The frames that are in the program's own source, innermost first.
 *
 * @param {Error} error
 */
export function userFrames(error) {
  // The engine's own record, unless the program has replaced it, because a message may hold lines that look like frames.
  return Object.hasOwn(error, "stack") ? parseFrames(String(error.stack)) : engineFrames(recorded.call(error));
}

/** @param {unknown} stack as QuickJS wrote it */
function engineFrames(stack) {
  return parseFrames(String(stack)).map((frame) => ({ ...frame, ...asWritten(frame) }));
}

/**
 * An error for source that never ran, and so has only its own place for a stack.
 *
 * @param {string} message
 * @param {Place} place
 */
export function syntaxError(message, place) {
  const stack = [`SyntaxError: ${message}`, ...formatFrames([{ ...place, name: "" }])].join("\n");
  const error = new SyntaxError(message);
  error.stack = stack;
  return error;
}

/**
 * @param {string} stack
 * @returns {Frame[]}
 */
function parseFrames(stack) {
  return stack.split("\n").flatMap((text) => {
    const match = /^ {4}at (.*?) \((.*):(\d+):(\d+)\)$/.exec(text) ?? /^ {4}at ()(.*):(\d+):(\d+)$/.exec(text);
    if (match === null) return [];
    const [, name = "", file = "", line, column] = match;
    if (NOT_FILES.includes(file) || MADE_UP.test(file)) return [];
    return { name: NOT_NAMES.includes(name) ? "" : name, file, line: Number(line), column: Number(column) };
  });
}

/**
 * Each frame as Node would write it.
 *
 * @param {Frame[]} frames
 */
export function formatFrames(frames) {
  return frames.map(({ name, file, line, column }) => {
    const position = `${file}:${line}:${column}`;
    return `    at ${name ? `${name} (${position})` : position}`;
  });
}

/**
 * An error's name and message. A subclass that sets no name is called by its class, as in Node.
 *
 * @param {Error} error
 */
export function headline(error) {
  const name = (error.name === "Error" && error.constructor?.name) || error.name;
  return error.message ? `${name}: ${error.message}` : `${name}`;
}

/** Makes a stack start with the error's name and message. QuickJS's has only frames, the prelude's among them. */
export function installStacks() {
  /** @type {(error: object, raw: unknown) => string} */
  const stack = (error, raw) => [errorToString.call(error), ...formatFrames(engineFrames(raw))].join("\n");
  /** @type {(error: object, value: unknown) => void} */
  const assign = (error, value) =>
    void Object.defineProperty(error, "stack", { value, writable: true, configurable: true });

  Object.defineProperty(Error.prototype, "stack", {
    get() {
      const raw = recorded.call(this);
      return typeof raw === "string" ? stack(this, raw) : raw;
    },
    set(value) {
      assign(this, value);
    },
  });

  completeCallSites();
  const capture = Reflect.get(Error, "captureStackTrace");
  /** @type {(target: Error, above?: unknown) => void} */
  const captureStackTrace = (target, above) => {
    capture(target, above ?? captureStackTrace);
    // What a program's own `prepareStackTrace` has made is left as it is.
    if (typeof target.stack === "string" && !Reflect.get(Error, "prepareStackTrace"))
      assign(target, stack(target, target.stack));
  };
  Object.assign(Error, { captureStackTrace });
}

/** Packages that set `prepareStackTrace` call these too. V8 gives the same answers for a strict function's frame. */
function completeCallSites() {
  /** @type {(error: Error, sites: object[]) => void} */
  const complete = (_, [site]) => {
    const nothing = () => undefined;
    const none = () => null;
    const no = () => false;
    Object.assign(Object.getPrototypeOf(site), { getEvalOrigin: nothing, getThis: nothing, isEval: no });
    Object.assign(Object.getPrototypeOf(site), {
      getMethodName: none,
      getTypeName: none,
      isAsync: no,
      isConstructor: no,
    });
  };
  Reflect.set(Error, "prepareStackTrace", complete);
  void new Error();
  Reflect.set(Error, "prepareStackTrace", undefined);
}
