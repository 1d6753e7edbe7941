// Gives what a program did not catch to its listeners on `process`.

import { process } from "../globals/process.js";

/** @type {{ callback: ((thrown: unknown) => void) | null }} what takes the place of the `uncaughtException` listeners */
export const capture = { callback: null };

/** @param {unknown} thrown */
export function emitException(thrown, origin = "uncaughtException") {
  process.emit("uncaughtExceptionMonitor", thrown, origin);
  if (capture.callback === null) return process.emit("uncaughtException", thrown, origin);
  capture.callback(thrown);
  return true;
}

/**
 * @param {unknown} reason
 * @param {unknown} promise
 */
export function emitRejection(reason, promise) {
  return process.emit("unhandledRejection", reason, promise) || emitException(reason, "unhandledRejection");
}
