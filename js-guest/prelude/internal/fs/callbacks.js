// The functions of `fs` that take a callback. Each does its work at once, and calls back from the event loop.

import { setImmediate } from "../../globals/timers.js";
import { expectType, wrongType } from "../checks.js";
import { UNAVAILABLE } from "../unavailable.js";
import { promisify } from "../util/functions.js";
import { abortErrorOf, throwIfAborted } from "./arguments.js";
import { cpLater } from "./cp.js";
import { withReadBuffer } from "./file-handle.js";
import * as sync from "./sync.js";

/** As in Node, a mistake in the call itself is thrown, where a callback cannot overlook it. */
const isMistake = (/** @type {any} */ error) =>
  error.code === UNAVAILABLE || error.code === "ERR_OUT_OF_RANGE" || error instanceof TypeError;

/** @type {(callback: Function, ...outcome: unknown[]) => void} */
const callBack = (callback, ...outcome) => void setImmediate(() => callback(...outcome));

/**
 * Removes the callback from a function's arguments, with any `undefined` that a wrapper passed after it.
 *
 * @param {any[]} args
 * @returns {Function}
 */
function takeCallback(args) {
  const last = args.at(-1);
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  if (typeof args.at(-1) !== "function") throw wrongType("cb", "of type function", last);
  return args.pop();
}

/** @type {(work: (...args: any[]) => unknown[]) => (...args: any[]) => void} */
const withResults =
  (work) =>
  (...args) => {
    const callback = takeCallback(args);
    try {
      callBack(callback, null, ...work(...args));
    } catch (error) {
      if (isMistake(error)) throw error;
      callBack(callback, error);
    }
  };

/** @param {Function} work */
const withCallback = (work) =>
  withResults((...args) => {
    const result = work(...args);
    return result === undefined ? [] : [result];
  });

/**
 * @param {Function} work
 * @param {number} place of the options, which may have a `signal`, among its arguments
 */
function abortable(work, place) {
  const calling = withCallback((/** @type {unknown[]} */ ...args) => {
    throwIfAborted(args[place]);
    return work(...args);
  });
  return (/** @type {any[]} */ ...args) => {
    const signal = args[place]?.signal;
    if (signal === undefined) return calling(...args);
    const callback = takeCallback(args);
    // The work is over by now, but the program does not know that until it is called back.
    calling(...args, (/** @type {unknown[]} */ ...outcome) =>
      signal.aborted ? callback(abortErrorOf(signal)) : callback(...outcome),
    );
  };
}

/**
 * A function that calls back with a count of bytes and its buffer. `util.promisify` gives both, under these names.
 *
 * @param {string} countName
 * @param {string} bufferName
 * @param {(fd: unknown, buffer: unknown, ...rest: any[]) => number} work
 * @param {(args: any[]) => any[]} complete fills in the arguments after the descriptor
 */
function transfer(countName, bufferName, work, complete = (args) => args) {
  const calling = withResults((fd, ...args) => {
    const [buffer, ...rest] = complete(args);
    return [work(fd, buffer, ...rest), buffer];
  });
  /** @param {unknown[]} args */
  const promised = (...args) =>
    new Promise((resolve, reject) => {
      /** @type {(error: unknown, count: number, buffer: unknown) => void} */
      const settle = (error, count, buffer) =>
        error ? reject(error) : resolve({ [countName]: count, [bufferName]: buffer });
      calling(...args, settle);
    });
  return Object.defineProperty(calling, promisify.custom, { value: promised });
}

export const access = withCallback(sync.accessSync);
export const appendFile = abortable(sync.appendFileSync, 2);
export const chmod = withCallback(sync.chmodSync);
export const chown = withCallback(sync.chownSync);
export const copyFile = withCallback(sync.copyFileSync);
export const fchmod = withCallback(sync.fchmodSync);
export const fchown = withCallback(sync.fchownSync);
export const fdatasync = withCallback(sync.fdatasyncSync);
export const fstat = withCallback(sync.fstatSync);
export const fsync = withCallback(sync.fsyncSync);
export const ftruncate = withCallback(sync.ftruncateSync);
export const futimes = withCallback(sync.futimesSync);
export const glob = withCallback(sync.globSync);
export const lchown = withCallback(sync.lchownSync);
export const link = withCallback(sync.linkSync);
export const lstat = withCallback(sync.lstatSync);
export const lutimes = withCallback(sync.lutimesSync);
export const mkdir = withCallback(sync.mkdirSync);
export const mkdtemp = withCallback(sync.mkdtempSync);
export const open = withCallback(sync.openSync);
export const opendir = withCallback(sync.opendirSync);
export const read = transfer("bytesRead", "buffer", sync.readSync, withReadBuffer);
export const readdir = withCallback(sync.readdirSync);
export const readFile = abortable(sync.readFileSync, 1);
export const readlink = withCallback(sync.readlinkSync);
export const readv = transfer("bytesRead", "buffers", sync.readvSync);
export const realpath = Object.assign(withCallback(sync.realpathSync), {
  native: withCallback(sync.realpathSync.native),
});
export const rename = withCallback(sync.renameSync);
export const rm = withCallback(sync.rmSync);
export const rmdir = withCallback(sync.rmdirSync);
export const stat = withCallback(sync.statSync);
export const statfs = withCallback(sync.statfsSync);
export const symlink = withCallback(sync.symlinkSync);
export const truncate = withCallback(sync.truncateSync);
export const unlink = withCallback(sync.unlinkSync);
export const utimes = withCallback(sync.utimesSync);
export const write = transfer("bytesWritten", "buffer", sync.writeSync);
export const writeFile = abortable(sync.writeFileSync, 2);
export const writev = transfer("bytesWritten", "buffers", sync.writevSync);

const closeAndCallBack = withCallback(sync.closeSync);

/** @type {(fd: unknown, callback?: Function) => void} */
export const close = (fd, callback = throwAnyError) => closeAndCallBack(fd, callback);

/** @param {unknown} error */
function throwAnyError(error) {
  if (error) throw error;
}

/** @param {any[]} args */
export function cp(...args) {
  const callback = takeCallback(args);
  cpLater(args[0], args[1], args[2]).then(
    (nothing) => callBack(callback, null, nothing),
    (error) => callBack(callback, error),
  );
}

/** @type {(path: unknown, callback: Function) => void} */
export function exists(path, callback) {
  expectType("cb", callback, "function");
  callBack(callback, sync.existsSync(path));
}

Object.defineProperty(exists, promisify.custom, {
  value: async (/** @type {unknown} */ path) => sync.existsSync(path),
});
