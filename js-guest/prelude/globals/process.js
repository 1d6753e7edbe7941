// `process`: arguments, output, time and the exit status. There is no environment to read, and no stdin.

import { expectType, wrongType } from "../internal/checks.js";
import { env } from "../internal/environment.js";
import { emit, listen, stopListening } from "../internal/listeners.js";
import { queueTick } from "../internal/queues.js";
import { ROOT } from "../internal/root.js";
import { stderr, stdin, stdout } from "../internal/stdio/light.js";
import { absent } from "../internal/unavailable.js";
import native from "../native.js";

let isExiting = false;

export const process = {
  /** @type {string[]} */
  argv: [],
  env,
  /** @type {number | string | undefined} */
  exitCode: undefined,
  arch: "wasm32",
  pid: 1,
  platform: "wasi",
  versions: {},
  stdin,
  stdout,
  stderr,
  chdir: absent("process.chdir", "paths always start from the root of the file tools; use path.join(folder, name)"),
  memoryUsage: absent("process.memoryUsage", "the host measures memory, and --memory sets its limit"),
  cwd: () => ROOT,
  uptime: () => native.uptime() / 1000,
  hrtime,
  emit,

  /** @param {number | string} [code] */
  exit(code) {
    native.exit(emitExit(code));
  },

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  nextTick(callback, ...args) {
    expectType("callback", callback, "function");
    queueTick(() => callback(...args));
  },

  /**
   * @param {string | Error} warning
   * @param {unknown} [type]
   */
  emitWarning(warning, type) {
    const name = typeof type === "string" ? type : "Warning";
    native.stderr(`${warning instanceof Error ? warning : `${name}: ${warning}`}\n`);
  },

  /** @type {(event: unknown, listener: Function) => object} */
  on(event, listener) {
    listen(event, listener, false);
    return process;
  },

  /** @type {(event: unknown, listener: Function) => object} */
  once(event, listener) {
    listen(event, listener, true);
    return process;
  },

  /** @type {(event: unknown, listener: Function) => object} */
  off(event, listener) {
    stopListening(event, listener);
    return process;
  },
};

Object.assign(process, { addListener: process.on, removeListener: process.off });

/**
 * Tells the listeners for `exit`, once, and returns the status to end with, which they may have changed.
 *
 * @param {number | string} [code]
 */
export function emitExit(code) {
  const status = integer(code ?? process.exitCode);
  if (code !== undefined) process.exitCode = status;
  if (!isExiting) {
    isExiting = true;
    emit("exit", status);
  }
  // A shell sees only the low eight bits.
  return integer(process.exitCode) & 0xff;
}

/** @param {unknown} code */
function integer(code) {
  const number = typeof code === "string" && code !== "" ? Number(code) : (code ?? 0);
  if (typeof number !== "number" || !Number.isInteger(number)) throw wrongType("code", "an integer", code);
  return number;
}

/** @param {[seconds: number, nanoseconds: number]} since */
function hrtime([seconds, nanoseconds] = [0, 0]) {
  const elapsed = Math.round(native.uptime() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

hrtime.bigint = () => BigInt(Math.round(native.uptime() * 1e6));
