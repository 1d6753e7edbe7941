// `process`: arguments, output, time and the exit status. It tells nothing about the machine.

import { expectType, outOfRange, wrongType } from "../internal/checks.js";
import { env } from "../internal/environment.js";
import { defineLazily, library } from "../internal/library.js";
import { emitter } from "../internal/process/emitter.js";
import { emitWarning, printWarning } from "../internal/process/warnings.js";
import { queueTick } from "../internal/queues.js";
import { workingDirectory } from "../internal/root.js";
import { stderr, stdin, stdout } from "../internal/stdio/light.js";
import native from "../native.js";

/** The Node whose library this is. Packages choose their path by it. */
const NODE_VERSION = "22.22.0";

const members = {
  /** @type {string[]} */
  argv: [],
  env,
  /** @type {number | string | undefined} */
  exitCode: undefined,
  arch: "wasm32",
  pid: 1,
  platform: "wasi",
  ppid: 0,
  argv0: "nocturn",
  /** @type {string[]} */
  execArgv: [],
  execPath: "nocturn",
  title: "nocturn",
  release: { name: "node", lts: "Jod" },
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
  _events: Object.assign(Object.create(null), { warning: printWarning }),
  _eventsCount: 1,
  _exiting: false,
  stdin,
  stdout,
  stderr,
  cwd: () => workingDirectory.path,
  uptime: () => native.uptime() / 1000,
  hrtime,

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
    queueTick(args.length === 0 ? /** @type {() => void} */ (callback) : () => callback(...args));
  },

  emitWarning,
};

/** What `internal/process/rare.js` exports. */
const RARE = `abort allowedNodeEnvironmentFlags binding chdir config cpuUsage dlopen features getBuiltinModule
  hasUncaughtExceptionCaptureCallback kill loadEnvFile memoryUsage resourceUsage setUncaughtExceptionCaptureCallback umask`;

for (const name of RARE.split(/\s+/)) defineLazily(members, name, () => library("internal/process/rare.js")[name]);

/** @type {typeof members & Record<"on" | "once" | "off" | "emit" | "listenerCount", (...args: any[]) => any>} */
export const process = Object.setPrototypeOf(members, emitter);

/**
 * Tells the listeners for `exit`, once, and returns the status to end with, which they may have changed.
 *
 * @param {number | string} [code]
 */
export function emitExit(code) {
  const status = integer(code ?? process.exitCode);
  if (code !== undefined) process.exitCode = status;
  if (!process._exiting) {
    process._exiting = true;
    process.emit("exit", status);
  }
  // A shell sees only the low eight bits.
  return integer(process.exitCode) & 0xff;
}

/** Tells the listeners for `beforeExit`, and returns whether there are any. */
export function emitBeforeExit() {
  return process.emit("beforeExit", integer(process.exitCode));
}

/** @param {unknown} code */
function integer(code) {
  const number = typeof code === "string" && code !== "" ? Number(code) : (code ?? 0);
  if (typeof number !== "number" || !Number.isInteger(number)) throw wrongType("code", "an integer", code);
  return number;
}

/** @param {[seconds: number, nanoseconds: number]} since */
function hrtime(since = [0, 0]) {
  if (!Array.isArray(since)) throw wrongType("time", "an instance of Array", since);
  if (since.length !== 2) throw outOfRange("time", "2", since.length);
  const [seconds, nanoseconds] = since;
  const elapsed = Math.round(native.uptime() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

hrtime.bigint = () => BigInt(Math.round(native.uptime() * 1e6));
