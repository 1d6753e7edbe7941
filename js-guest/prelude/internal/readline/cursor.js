// The escape sequences that move a terminal's cursor and clear its screen, and the functions that write them.

import { coded, expectType, invalidValue } from "../checks.js";
import { queueTick } from "../queues.js";

/** @typedef {{ write(text: string, callback?: Function): boolean } | null | undefined} Output */

const CSI = "\x1b[";

export const sequences = {
  /** @param {number} direction */
  clearLine: (direction) => `${CSI}${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => `${CSI}0J`,
  /** @type {(x: number, y?: unknown) => string} */
  cursorTo: (x, y) => (typeof y === "number" ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`),
  /** @type {(right: number, down: number) => string} */
  moveCursor: (right, down) => step(right, "D", "C") + step(down, "A", "B"),
};

/** @type {(count: number, back: string, forward: string) => string} */
function step(count, back, forward) {
  return count ? `${CSI}${Math.abs(count)}${count < 0 ? back : forward}` : "";
}

/** @type {(output: Output, text: string, callback?: Function) => boolean} */
function send(output, text, callback) {
  if (callback !== undefined) expectType("callback", callback, "function");
  if (output && text !== "") return output.write(text, callback);
  if (callback) queueTick(() => callback(null));
  return true;
}

/** @type {(output: Output, direction: number, callback?: Function) => boolean} */
export function clearLine(output, direction, callback) {
  return send(output, sequences.clearLine(direction), callback);
}

/** @type {(output: Output, callback?: Function) => boolean} */
export function clearScreenDown(output, callback) {
  return send(output, sequences.clearScreenDown(), callback);
}

/** @type {(output: Output, x: unknown, y?: unknown, callback?: Function) => boolean} */
export function cursorTo(output, x, y, callback) {
  if (typeof y === "function") return cursorTo(output, x, undefined, y);
  if (Number.isNaN(x)) throw invalidValue("x", x);
  if (Number.isNaN(y)) throw invalidValue("y", y);
  if (output && typeof x !== "number" && typeof y === "number") {
    throw coded(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
  }
  return send(output, typeof x === "number" ? sequences.cursorTo(x, y) : "", callback);
}

/** @type {(output: Output, right: number, down: number, callback?: Function) => boolean} */
export function moveCursor(output, right, down, callback) {
  return send(output, sequences.moveCursor(right, down), callback);
}
