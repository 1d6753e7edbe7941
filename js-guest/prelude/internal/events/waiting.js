// `events.once` and `events.on`: the events of an emitter or an `EventTarget` as a promise and as an async iterator.

import { checkInteger, wrongType } from "../checks.js";
import { abortError, addAbortListener, expectSignal } from "./aborting.js";

/** @typedef {IteratorResult<unknown, undefined>} Step */

const ASYNC_ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/** Listeners that are removed together. */
class Subscription {
  /** @type {(() => void)[]} */
  #removals = [];

  /** @type {(source: any, name: unknown, listener: (...args: any[]) => void, once?: boolean) => void} */
  listen(source, name, listener, once = false) {
    if (typeof source?.on === "function") {
      source[once ? "once" : "on"](name, listener);
      this.#removals.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(name, listener, { once });
      this.#removals.push(() => source.removeEventListener(name, listener));
    } else throw wrongType("emitter", "an instance of EventEmitter", source);
  }

  /** @type {(source: any, name: unknown, signal: any, fail: (error: unknown) => void) => void} */
  listenForFailure(source, name, signal, fail) {
    if (name !== "error" && typeof source.on === "function") this.listen(source, "error", fail);
    if (signal) this.#removals.push(addAbortListener(signal, () => fail(abortError(signal)))[Symbol.dispose]);
  }

  end() {
    for (const remove of this.#removals.splice(0)) remove();
  }
}

/** @param {any} options */
function signalOf(options) {
  if (typeof options !== "object" || options === null) throw wrongType("options", "of type object", options);
  expectSignal("options.signal", options.signal);
  if (options.signal?.aborted) throw abortError(options.signal);
  return options.signal;
}

/** @type {(source: unknown, name: unknown, options?: object) => Promise<unknown[]>} */
export async function once(source, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const subscription = new Subscription();
    /** @param {unknown[]} args */
    const succeed = (...args) => {
      subscription.end();
      resolve(args);
    };
    subscription.listen(source, name, succeed, true);
    subscription.listenForFailure(source, name, signal, (error) => {
      subscription.end();
      reject(error);
    });
  });
}

/** @type {(source: unknown, name: unknown, options?: object) => AsyncIterableIterator<unknown>} */
export function on(source, name, options = {}) {
  return iterateEvents(source, name, options, (...args) => args);
}

/**
 * @param {any} source
 * @param {unknown} name
 * @param {any} options
 * @param {(...args: unknown[]) => unknown} toValue
 * @returns {AsyncIterableIterator<unknown>}
 */
export function iterateEvents(source, name, options, toValue) {
  const signal = signalOf(options);
  /** @type {(mark: string, usual: number) => number} */
  const markOf = (mark, usual) => {
    const given = options[`${mark}WaterMark`] ?? options[`${mark}Watermark`];
    return checkInteger(`options.${mark}WaterMark`, given ?? usual, 1, Number.MAX_SAFE_INTEGER);
  };
  const high = markOf("high", Number.MAX_SAFE_INTEGER);
  const low = markOf("low", 1);

  const subscription = new Subscription();
  /** @type {unknown[]} */
  let values = [];
  let taken = 0;
  /** @type {PromiseWithResolvers<Step>[]} */
  const waiting = [];
  /** @type {unknown[]} the error that is still to be thrown, if there is one */
  const failures = [];
  let isPaused = false;
  let isOver = false;

  /** @returns {Promise<Step>} */
  function finish() {
    subscription.end();
    isOver = true;
    for (const { resolve } of waiting.splice(0)) resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  function fail(error) {
    if (waiting.length > 0) waiting.shift()?.reject(error);
    else failures[0] = error;
    finish();
  }

  function take() {
    const value = values[taken++];
    if (taken * 2 >= values.length) {
      values = values.slice(taken);
      taken = 0;
    }
    if (isPaused && values.length - taken < low) {
      isPaused = false;
      if (!isOver) source.resume();
    }
    return value;
  }

  subscription.listen(source, name, (...args) => {
    const value = toValue(...args);
    if (waiting.length > 0) waiting.shift()?.resolve({ value, done: false });
    else if (values.push(value) - taken > high && !isPaused) {
      isPaused = true;
      source.pause();
    }
  });
  subscription.listenForFailure(source, name, signal, fail);
  for (const closing of options.close ?? []) subscription.listen(source, closing, finish);

  const iterator = {
    next() {
      if (taken < values.length) return Promise.resolve({ value: take(), done: false });
      if (failures.length > 0) return Promise.reject(failures.pop());
      if (isOver) return finish();
      /** @type {PromiseWithResolvers<Step>} */
      const step = Promise.withResolvers();
      waiting.push(step);
      return step.promise;
    },
    return: finish,
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw wrongType("EventEmitter.AsyncIterator", "an instance of Error", error);
      fail(error);
    },
    [Symbol.for("nodejs.watermarkData")]: {
      get size() {
        return values.length - taken;
      },
      get isPaused() {
        return isPaused;
      },
      high,
      low,
    },
  };
  return Object.setPrototypeOf(iterator, ASYNC_ITERATOR);
}
