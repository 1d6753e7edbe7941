// `process.stdin`, `stdout` and `stderr` as they start out. Printing needs no more than this, and they become real
// streams only when something else is asked of them.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { inheritLazily } from "../inherit-lazily.js";
import { library } from "../library.js";
import { builtIn } from "../modules/built-ins.js";
import { program } from "../program.js";
import { queueTick } from "../queues.js";

/** The host escapes control characters, so output is never a terminal. */
const OF_TERMINALS = ["isTTY", "columns", "rows", "getColorDepth", "hasColors", "getWindowSize"];

export const stdout = output(1, native.stdout);
export const stderr = output(2, native.stderr);

export const stdin = {
  fd: 0,
  get isTTY() {
    return program.stdinIsTerminal || undefined;
  },
  set isTTY(value) {
    Object.defineProperty(this, "isTTY", { value, writable: true, enumerable: true, configurable: true });
  },
};

inheritLazily(stdin, () => library("internal/stdio/input.js").becomeInput(stdin));

/**
 * @param {number} fd
 * @param {(data: string | Uint8Array) => void} send
 */
function output(fd, send) {
  let isReal = false;
  const stream = {
    fd,

    /** @type {(chunk: unknown, encoding?: any, callback?: any) => boolean} */
    write(chunk, encoding, callback) {
      if (isReal || (typeof chunk !== "string" && !(chunk instanceof Uint8Array))) {
        return builtIn("stream").Writable.prototype.write.call(stream, chunk, encoding, callback);
      }
      send(typeof encoding === "string" && typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
      const written = typeof encoding === "function" ? encoding : callback;
      if (typeof written === "function") queueTick(() => written(null));
      return true;
    },
  };
  const complete = () => {
    library("internal/stdio/output.js").becomeOutput(stream);
    isReal = true;
  };
  inheritLazily(stream, complete, OF_TERMINALS);
  return stream;
}
