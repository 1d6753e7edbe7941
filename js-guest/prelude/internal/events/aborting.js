// How Node's modules take an `AbortSignal`.

import { expectType, wrongType } from "../checks.js";

/** @typedef {import("../../web/abort.js").AbortSignal} Signal */

class AbortError extends Error {
  code = "ABORT_ERR";
  name = "AbortError";
}

/** @param {{ reason: unknown }} [signal] */
export function abortError(signal) {
  return new AbortError("The operation was aborted", signal && { cause: signal.reason });
}

/**
 * Anything that looks like a signal will do, and so will none.
 *
 * @param {string} name
 * @param {unknown} signal
 */
export function expectSignal(name, signal) {
  if (signal === undefined || (typeof signal === "object" && signal !== null && "aborted" in signal)) return;
  throw wrongType(name, "an instance of AbortSignal", signal);
}

/**
 * @param {Signal} signal
 * @param {(event?: unknown) => void} listener
 */
export function addAbortListener(signal, listener) {
  if (signal === undefined) throw wrongType("signal", "an instance of AbortSignal", signal);
  expectSignal("signal", signal);
  expectType("listener", listener, "function");
  if (signal.aborted) Promise.resolve().then(() => listener());
  else signal.addEventListener("abort", listener, { once: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}
