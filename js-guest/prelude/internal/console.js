// The methods of a console, which the global one and those of the class `Console` share.

import { process } from "../globals/process.js";
import native from "../native.js";
import { wrongType } from "./checks.js";
import { format } from "./format.js";
import { inspect } from "./inspect.js";
import { library } from "./library.js";
import { formatFrames, userFrames } from "./stack.js";

/** @typedef {"_stdout" | "_stderr"} StreamName */

/**
 * @typedef {object} Output
 * @property {(stream: StreamName, text: string) => void} write
 * @property {(stream: StreamName) => object | undefined} options for `inspect`
 * @property {number} groupIndentation
 */

/** @type {{ publish?: (method: string, values: unknown[]) => void }} set by the module `diagnostics_channel` */
export const diagnostics = {};

/**
 * @param {Output} output
 * @param {any} self the console, whose methods a program may have replaced
 */
export function consoleMethods({ write, options, groupIndentation }, self) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} when each label's timing started */
  const timings = new Map();
  let indent = "";

  /** @type {(stream: StreamName, text: string) => void} */
  const writeLine = (stream, text) => {
    write(stream, `${indent}${indent === "" ? text : text.replaceAll("\n", `\n${indent}`)}\n`);
  };

  /** @type {(method: string, stream: StreamName, values: unknown[]) => void} */
  const print = (method, stream, values) => {
    diagnostics.publish?.(method, values);
    writeLine(stream, format(values, options(stream)));
  };

  /** @param {unknown[]} heading */
  const group = (heading) => {
    if (heading.length > 0) self.log(...heading);
    indent += " ".repeat(groupIndentation);
  };

  /** @type {(method: string, label: string, values: unknown[]) => void} */
  const logTime = (method, label, values) => {
    const start = timings.get(label);
    if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
    else self.log("%s: %s", label, duration(native.uptime() - start), ...values);
  };

  /** @satisfies {Record<string, (...args: any[]) => void>} */
  const methods = {
    log: (...values) => print("log", "_stdout", values),
    info: (...values) => print("info", "_stdout", values),
    debug: (...values) => print("debug", "_stdout", values),
    warn: (...values) => print("warn", "_stderr", values),
    error: (...values) => print("error", "_stderr", values),
    dirxml: (...values) => print("log", "_stdout", values),
    group: (...heading) => group(heading),
    groupCollapsed: (...heading) => group(heading),
    timeLog: (label = "default", ...values) => logTime("timeLog", `${label}`, values),

    groupEnd() {
      indent = indent.slice(groupIndentation);
    },

    assert(condition, ...values) {
      if (condition) return;
      self.warn(values.length > 0 ? `Assertion failed: ${String(values[0])}` : "Assertion failed", ...values.slice(1));
    },

    clear() {
      if (!self._stdout.isTTY || process.env.TERM === "dumb") return;
      write("_stdout", "\x1b[1;1H");
      write("_stdout", "\x1b[0J");
    },

    count(label = "default") {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      self.log(`${label}: ${count}`);
    },

    countReset(label = "default") {
      if (!counts.delete(`${label}`)) process.emitWarning(`Count for '${label}' does not exist`);
    },

    dir(value, given) {
      writeLine("_stdout", inspect(value, { customInspect: false, ...options("_stdout"), ...given }));
    },

    table(data, properties) {
      if (properties !== undefined && !Array.isArray(properties)) {
        throw wrongType("properties", "an instance of Array", properties);
      }
      const isTabular = typeof data === "object" && data !== null;
      self.log(isTabular ? library("internal/table.js").table(data, properties, options("_stdout")) : data);
    },

    time(label = "default") {
      if (timings.has(`${label}`)) process.emitWarning(`Label '${label}' already exists for console.time()`);
      else timings.set(`${label}`, native.uptime());
    },

    timeEnd(label = "default") {
      logTime("timeEnd", `${label}`, []);
      timings.delete(`${label}`);
    },

    trace(...values) {
      const title = values.length > 0 ? `Trace: ${format(values, options("_stderr"))}` : "Trace";
      self.error([title, ...formatFrames(userFrames(new Error()))].join("\n"));
    },
  };
  return methods;
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, "0");
  return `${Math.floor(milliseconds / 60_000)}:${seconds} (m:ss.mmm)`;
}
