// What a stream that reads a file and one that writes it share: their options, opening and closing.
//
// They call `fs` by its properties, as Node's do, so that a package which patches those sees the calls.

import { checkInteger, coded, expectType, wrongType } from "../checks.js";
import { builtIn } from "../modules/built-ins.js";
import { descriptorOf, optionsOf, pathOf } from "./arguments.js";
import { FileHandle } from "./file-handle.js";

/** @typedef {(error?: unknown) => void} Callback */

/** A stream's `{ fs, flush, isBusy, whenIdle }`. */
export const FILE = Symbol("file");

/**
 * Sets a stream's fields, and returns the options for its base class.
 *
 * @param {any} stream
 * @param {unknown} path
 * @param {unknown} given
 * @param {string} flags unless the options have others
 */
export function describeFile(stream, path, given, flags) {
  if (typeof given === "number") throw wrongType("options", "one of type string or object", given);
  /** @type {any} */
  const options = {};
  const source = optionsOf(given);
  // Inherited options count too.
  for (const name in source) options[name] = source[name];
  const { fd, start, autoClose = true } = options;
  let fs = options.fs ?? builtIn("fs");

  if (fd === undefined || fd === null) {
    expectType("options.fs.open", fs.open, "function");
    const name = typeof path === "string" || path instanceof Uint8Array ? path : pathOf(path);
    pathOf(name);
    Object.assign(stream, { fd: null, path: name, flags: options.flags ?? flags, mode: options.mode ?? 0o666 });
  } else if (fd instanceof FileHandle) {
    if (options.fs)
      throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The FileHandle with fs method is not implemented");
    fs = operationsOf(fd);
    stream.fd = descriptorOf(fd.fd);
    /** @type {any} */ (fd).on("close", () => stream.close());
  } else if (typeof fd === "number") stream.fd = descriptorOf(fd);
  else throw wrongType("options.fd", "of type number or an instance of FileHandle", fd);

  if (autoClose) expectType("options.fs.close", fs.close, "function");
  if (start !== undefined) checkInteger("start", start, 0, Number.MAX_SAFE_INTEGER);
  Object.assign(stream, { start, pos: start, [FILE]: { fs, flush: false, isBusy: false, whenIdle: undefined } });
  return Object.assign(options, { autoDestroy: autoClose });
}

/** @param {any} handle */
function operationsOf(handle) {
  /** @type {(method: string, count?: string) => (fd: number, ...args: any[]) => void} */
  const calling =
    (method, count = "") =>
    (_, ...args) => {
      const callback = args.pop();
      handle[method](...args).then((/** @type {any} */ result) => callback(null, result?.[count], args[0]), callback);
    };
  return {
    close: calling("close"),
    fsync: calling("sync"),
    read: calling("read", "bytesRead"),
    write: calling("write", "bytesWritten"),
    writev: calling("writev", "bytesWritten"),
  };
}

/**
 * Notes that a read or a write is over, and returns whether the stream was destroyed meanwhile.
 *
 * @param {any} stream
 * @param {unknown} error
 */
export function settle(stream, error) {
  const file = stream[FILE];
  file.isBusy = false;
  if (stream.destroyed) file.whenIdle?.(error);
  return stream.destroyed;
}

/** @type {(stream: any, error: unknown, callback: Callback) => void} */
function closeFile(stream, error, callback) {
  const { fd } = stream;
  const { fs, flush } = stream[FILE];
  if (fd === null || fd === undefined) return callback(error);
  /** @type {Callback} */
  const close = (flushError) => {
    fs.close(fd, (/** @type {unknown} */ closeError) => callback(closeError || flushError || error));
    stream.fd = null;
  };
  if (flush) fs.fsync(fd, close);
  else close();
}

/** @type {ThisType<any>} */
const shared = {
  /** Old subclasses put their own in its place, and emit `open` or `error` from that. */
  open() {},

  /** @param {Callback} callback */
  _construct(callback) {
    if (typeof this.fd === "number") return callback();
    if (this.open !== /** @type {any} */ (shared).open) return openAsSubclass(this, callback);
    this[FILE].fs.open(this.path, this.flags, this.mode, (/** @type {unknown} */ error, /** @type {number} */ fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit("open", fd);
      this.emit("ready");
    });
  },

  /** @type {(error: unknown, callback: Callback) => void} */
  _destroy(error, callback) {
    if (!this[FILE].isBusy) return closeFile(this, error, callback);
    this[FILE].whenIdle = (/** @type {unknown} */ late) => closeFile(this, error || late, callback);
  },

  get pending() {
    return this.fd === null;
  },

  get autoClose() {
    return stateOf(this).autoDestroy;
  },

  set autoClose(value) {
    stateOf(this).autoDestroy = value;
  },
};

/** @param {any} stream */
function stateOf(stream) {
  const state = stream._readableState ?? stream._writableState;
  if (state) return state;
  throw coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${stream.constructor.name}`);
}

/** @type {(stream: any, callback: Callback) => void} */
function openAsSubclass(stream, callback) {
  const { emit } = stream;
  stream.emit = (/** @type {unknown} */ name, /** @type {unknown[]} */ ...args) => {
    if (name !== "open" && name !== "error") return emit.call(stream, name, ...args);
    stream.emit = emit;
    if (name === "error") return callback(args[0]);
    callback();
    return stream.emit(name, ...args);
  };
  stream.open();
}

/**
 * Puts the methods between the class and its base, so that those which a program has already set on it are kept.
 *
 * @param {Function} Class
 * @param {Function} Base
 * @param {object} methods
 */
export function completeClass(Class, Base, methods) {
  const between = Object.create(Base.prototype, Object.getOwnPropertyDescriptors(shared));
  Object.setPrototypeOf(Class.prototype, Object.assign(between, methods));
  Object.setPrototypeOf(Class, Base);
}
