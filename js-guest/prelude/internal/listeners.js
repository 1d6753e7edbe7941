// The listeners on `process`. Only `exit`, `uncaughtException` and `unhandledRejection` ever happen by themselves.

import { expectType } from "./checks.js";
import { unavailable } from "./unavailable.js";

/** @type {Map<unknown, { listener: Function, once: boolean }[]>} */
const listeners = new Map();

/**
 * @param {unknown} event
 * @param {Function} listener
 * @param {boolean} once
 */
export function listen(event, listener, once) {
  expectType("listener", listener, "function");
  if (event === "beforeExit") throw unavailable("The event 'beforeExit'", "listen for 'exit' instead");
  if (!listeners.has(event)) listeners.set(event, []);
  listeners.get(event)?.push({ listener, once });
}

/**
 * @param {unknown} event
 * @param {Function} listener
 */
export function stopListening(event, listener) {
  const entries = listeners.get(event) ?? [];
  const index = entries.findLastIndex((entry) => entry.listener === listener);
  if (index >= 0) entries.splice(index, 1);
}

/**
 * Calls an event's listeners, and returns whether it has any.
 *
 * @param {unknown} event
 * @param {unknown[]} args
 */
export function emit(event, ...args) {
  const entries = [...(listeners.get(event) ?? [])];
  for (const { listener, once } of entries) {
    if (once) stopListening(event, listener);
    listener(...args);
  }
  return entries.length > 0;
}

/** @param {unknown} thrown */
export function emitException(thrown) {
  return emit("uncaughtException", thrown, "uncaughtException");
}

/**
 * @param {unknown} reason
 * @param {unknown} promise
 */
export function emitRejection(reason, promise) {
  return emit("unhandledRejection", reason, promise) || emit("uncaughtException", reason, "unhandledRejection");
}
