// `console` and `print`.

import { consoleMethods } from "../internal/console.js";
import { defineLazily, library } from "../internal/library.js";
import { process } from "./process.js";

const STREAMS = /** @type {const} */ ({ _stdout: "stdout", _stderr: "stderr" });

/** @type {Record<string, object>} the streams that a program has put in place of the process's */
const replaced = {};

/**
 * @param {"stdout" | "stderr"} stream looked up each time, because a program may replace its `write` to capture output
 * @param {string} text
 */
function writeStandard(stream, text) {
  process[stream].write(text);
}

/** @type {import("../internal/console.js").Output} */
const output = {
  write(name, text) {
    if (replaced[name] === undefined) writeStandard(STREAMS[name], text);
    else library("internal/console-class.js").writeQuietly(replaced[name], text);
  },
  options: () => undefined,
  groupIndentation: 2,
};

export const console = /** @type {ReturnType<typeof consoleMethods>} */ ({});
export const globalMethods = consoleMethods(output, console);
export const print = globalMethods.log;

/** As in Node when no inspector is attached, these do nothing. */
const forInspector = { profile() {}, profileEnd() {}, timeStamp() {} };

Object.assign(console, globalMethods, forInspector);
Object.defineProperty(console, Symbol.toStringTag, { value: "console", configurable: true });
defineLazily(console, "Console", () => library("internal/console-class.js").Console);

for (const [name, stream] of Object.entries(STREAMS)) {
  Object.defineProperty(console, name, {
    get: () => replaced[name] ?? process[stream],
    set(value) {
      replaced[name] = value;
    },
    configurable: true,
  });
}
