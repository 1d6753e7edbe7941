// `AsyncLocalStorage`. A store follows ticks, timers and bound functions.
//
// The engine does not say which code made a promise job, so a store cannot follow an `await`. Reading one in such a job
// throws, rather than giving nothing or the wrong one.

import { expectType } from "./checks.js";
import { context } from "./queues.js";
import { unavailable } from "./unavailable.js";

/**
 * The stores that are known. If it is whole, then no other storage has one.
 *
 * @typedef {{ stores: Map<AsyncLocalStorage, unknown>, isWhole: boolean }} Frame
 */

/** @type {Frame} */
const UNKNOWN = { stores: new Map(), isWhole: false };
/** @type {Frame} */
const EMPTY = { stores: new Map(), isWhole: true };

/** @type {Frame | undefined} that of the innermost call of `within` */
let current;
/** The frame outside any such call. */
let ambient = EMPTY;
let hasStarted = false;

export const currentFrame = () => current ?? ambient;

/** @type {(frame: Frame, run: Function, receiver: unknown, args: unknown[]) => any} */
export function within(frame, run, receiver, args) {
  const outer = current;
  current = frame;
  try {
    return Reflect.apply(run, receiver, args);
  } finally {
    current = outer;
  }
}

/** The jobs that are already queued were made when there were no stores. Of those after them, nothing is known. */
function start() {
  if (hasStarted) return;
  hasStarted = true;
  void Promise.resolve().then(() => {
    ambient = UNKNOWN;
  });
}

context.bind = (run) => {
  const frame = currentFrame();
  return () => within(frame, run, undefined, []);
};

export class AsyncLocalStorage {
  #isEnabled = false;

  /** @param {Function} callback */
  static bind(callback) {
    expectType("fn", callback, "function");
    const frame = currentFrame();
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    const bound = function (...args) {
      return within(frame, callback, this, args);
    };
    return bound;
  }

  static snapshot() {
    return AsyncLocalStorage.bind((/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      callback(...args),
    );
  }

  /** @type {(store: unknown) => Frame} */
  #frameWith(store) {
    start();
    this.#isEnabled = true;
    const { stores, isWhole } = currentFrame();
    return { stores: new Map(stores).set(this, store), isWhole };
  }

  /** @type {(store: unknown, callback: Function, ...args: unknown[]) => unknown} */
  run(store, callback, ...args) {
    return within(this.#frameWith(store), callback, null, args);
  }

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  enterWith() {
    throw unavailable("AsyncLocalStorage.enterWith", "use run(store, callback)");
  }

  disable() {
    this.#isEnabled = false;
  }

  getStore() {
    if (!this.#isEnabled) return undefined;
    const { stores, isWhole } = currentFrame();
    if (isWhole || stores.has(this)) return stores.get(this);
    const advice = "read the store before the first await, or pass it as an argument";
    throw unavailable("The store of an AsyncLocalStorage after an await or in a promise's callback", advice);
  }
}
