// The module `timers/promises`.

import * as timers from "../../globals/timers.js";
import { coded, expectObject, expectType, wrongType } from "../../internal/checks.js";

/** @import { AbortSignal } from "../../web/abort.js" */
/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

/** @param {AbortSignal} signal */
function abortError({ reason }) {
  const error = new Error("The operation was aborted", { cause: reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
}

/**
 * @param {unknown} delay
 * @param {Options} options
 */
function check(delay, options) {
  if (delay !== undefined) expectType("delay", delay, "number");
  expectObject("options", options);
  const { signal, ref = true } = options;
  if (signal !== undefined && !("aborted" in Object(signal))) {
    throw wrongType("options.signal", "an instance of AbortSignal", signal);
  }
  expectType("options.ref", ref, "boolean");
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

/**
 * @param {(done: () => void) => Disposable & { unref(): unknown }} start
 * @param {unknown} delay
 * @param {unknown} value
 * @param {Options} options
 */
function wait(start, delay, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = check(delay, options);
    const abort = () => {
      timer[Symbol.dispose]();
      if (signal) reject(abortError(signal));
    };
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    if (!ref) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** @type {(delay?: unknown, value?: unknown, options?: Options) => Promise<unknown>} */
const setTimeout = (delay, value, options = {}) =>
  wait((done) => timers.setTimeout(done, delay), delay, value, options);

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
const setImmediate = (value, options = {}) => wait(timers.setImmediate, undefined, value, options);

/**
 * @param {unknown} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = check(delay, options);
  let due = 0;
  let wake = () => {};
  const timer = timers.setInterval(() => {
    due++;
    wake();
  }, delay);
  const abort = () => {
    timer.close();
    wake();
  };
  if (!ref) timer.unref();
  signal?.addEventListener("abort", abort, { once: true });
  try {
    for (;;) {
      for (; due > 0; due--) yield value;
      if (signal?.aborted) throw abortError(signal);
      await new Promise((resolve) => {
        wake = () => resolve(undefined);
      });
    }
  } finally {
    timer.close();
    signal?.removeEventListener("abort", abort);
  }
}

class Scheduler {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  yield() {
    checkScheduler(this);
    return setImmediate();
  }

  /** @type {(delay: unknown, options?: Options) => Promise<unknown>} */
  wait(delay, options) {
    checkScheduler(this);
    return setTimeout(delay, undefined, options);
  }
}

/** @param {unknown} value */
function checkScheduler(value) {
  if (value !== scheduler) throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type Scheduler');
}

const scheduler = Object.create(Scheduler.prototype);

export default { setTimeout, setImmediate, setInterval, scheduler };
