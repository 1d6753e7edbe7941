// The module `async_hooks`, without the hooks themselves.

import { AsyncLocalStorage, currentFrame, within } from "../internal/async-storage.js";
import { expectType } from "../internal/checks.js";
import { refused } from "../internal/refused/members.js";

/** The main script's number. */
const FIRST_ID = 1;

let lastId = FIRST_ID;

class AsyncResource {
  #frame = currentFrame();
  #id = ++lastId;
  #triggerId;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} [options]
   */
  constructor(type, options) {
    expectType("type", type, "string");
    this.#triggerId = typeof options === "number" ? options : (options?.triggerAsyncId ?? FIRST_ID);
  }

  /** @type {(callback: Function, type?: string, receiver?: unknown) => Function} */
  static bind(callback, type, receiver) {
    return new AsyncResource(type || callback?.name || "bound-anonymous-fn").bind(callback, receiver);
  }

  /** @type {(callback: Function, receiver?: unknown) => Function} */
  bind(callback, receiver) {
    expectType("fn", callback, "function");
    const run = this.runInAsyncScope.bind(this, callback);
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    const bound = function (...args) {
      return run(receiver === undefined ? this : receiver, ...args);
    };
    return Object.defineProperty(bound, "length", { value: callback.length });
  }

  /** @type {(callback: Function, receiver?: unknown, ...args: unknown[]) => unknown} */
  runInAsyncScope(callback, receiver, ...args) {
    return within(this.#frame, callback, receiver, args);
  }

  /** There are no hooks to tell. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#triggerId;
  }
}

const NAMES = "createHook executionAsyncId executionAsyncResource triggerAsyncId";

export default {
  ...refused("async_hooks", "the engine does not track promises; pass a context as an argument", NAMES),
  AsyncLocalStorage,
  AsyncResource,
  asyncWrapProviders: {},
};
