// `AbortController` and `AbortSignal`.

import { setTimeout } from "../globals/timers.js";
import { checkInteger, coded, wrongType } from "../internal/checks.js";
import { Event, stateOf } from "./event.js";
import { EventTarget } from "./events.js";
import { describeClass, invalidThis } from "./interface.js";

/** Only this file has it, and so only this file makes signals. */
const KEY = Symbol();

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abort;

export class AbortSignal extends EventTarget {
  /** @type {unknown} */
  #reason;
  /** @type {AbortSignal[]} */
  #followers = [];
  /** @type {unknown} */
  #onabort = null;

  static {
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
      // All are marked before any listener runs. The set grows while it is read.
      const reached = new Set(signal.aborted ? [] : [signal]);
      for (const each of reached) {
        each.#reason = reason;
        for (const follower of each.#followers.splice(0)) if (!follower.aborted) reached.add(follower);
      }
      for (const each of reached) {
        const event = new Event("abort");
        stateOf(event).is.trusted = true;
        each.dispatchEvent(event);
      }
    };
  }

  /** @param {symbol} key */
  constructor(key) {
    if (key !== KEY) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    super();
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal(KEY);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay in milliseconds */
  static timeout(delay) {
    const signal = new AbortSignal(KEY);
    const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, checkInteger("delay", delay, 0, 2 ** 32 - 1)).unref();
    return signal;
  }

  /** @param {Iterable<unknown>} signals */
  static any(signals) {
    if (Object(signals) !== signals || !(Symbol.iterator in signals)) {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "signals can not be converted to sequence.");
    }
    const sources = [...signals].map((source, index) => checkSignal(`signals[${index}]`, source));
    const signal = new AbortSignal(KEY);
    signal.#reason = sources.find((source) => source.aborted)?.reason;
    if (!signal.aborted) for (const source of sources) source.#followers.push(signal);
    return signal;
  }

  get aborted() {
    if (Object(this) !== this || !(#reason in this)) throw invalidThis("AbortSignal");
    return this.#reason !== undefined;
  }

  get reason() {
    return this.aborted ? this.#reason : undefined;
  }

  get onabort() {
    return this.#onabort;
  }

  set onabort(handler) {
    this.#onabort = handler;
    this.addEventListener("abort", callHandler);
  }

  throwIfAborted() {
    if (this.aborted) throw this.#reason;
  }
}

export class AbortController {
  #signal = new AbortSignal(KEY);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}

describeClass(AbortSignal, ["aborted"]);
describeClass(AbortController, ["signal"]);

/**
 * @param {string} name
 * @param {unknown} value
 */
export function checkSignal(name, value) {
  if (value instanceof AbortSignal) return value;
  throw wrongType(name, "an instance of AbortSignal", value);
}

/**
 * @this {AbortSignal}
 * @param {Event} event
 */
function callHandler(event) {
  if (typeof this.onabort === "function") this.onabort(event);
}
