// `Event` and `EventTarget`. As in Node there is no tree of targets, so nothing bubbles or is captured.

import { wrongType } from "../internal/checks.js";
import native from "../native.js";
import { describeClass, required } from "./interface.js";

/**
 * @typedef {((event: Event) => void) | { handleEvent(event: Event): void }} Listener
 * @typedef {boolean | { capture?: unknown, once?: unknown, signal?: EventTarget & { aborted: boolean } } | null} Options
 * @typedef {{ listener: Listener, capture: boolean, once: boolean }} Registration
 */

/** @type {(task: () => void) => void} */
const queueMicrotask = Reflect.get(globalThis, "queueMicrotask");

/** @type {(event: Event) => { target: EventTarget | null, dispatching: boolean, stopped: boolean }} */
let progressOf;

export class Event {
  #settings;
  #prevented = false;
  /** @type {ReturnType<typeof progressOf>} */
  #progress = { target: null, dispatching: false, stopped: false };

  static {
    progressOf = (event) => event.#progress;
  }

  /** @param {...any} args a type, and perhaps options */
  constructor(...args) {
    const [type, init] = required(args, "type");
    this.#settings = { ...init, type: `${type}`, timeStamp: native.uptime() };
  }

  /** @returns {string} */
  get type() {
    return this.#settings.type;
  }

  get timeStamp() {
    return this.#settings.timeStamp;
  }

  get bubbles() {
    return Boolean(this.#settings.bubbles);
  }

  get cancelable() {
    return Boolean(this.#settings.cancelable);
  }

  get composed() {
    return Boolean(this.#settings.composed);
  }

  get defaultPrevented() {
    return this.#prevented;
  }

  get target() {
    return this.#progress.target;
  }

  get currentTarget() {
    return this.#progress.dispatching ? this.target : null;
  }

  preventDefault() {
    this.#prevented = this.cancelable;
  }

  stopImmediatePropagation() {
    this.#progress.stopped = true;
  }

  /** There is no further target to keep it from. */
  stopPropagation() {}
}

export class CustomEvent extends Event {
  #detail;

  /** @param {...any} args a type, and perhaps options */
  constructor(...args) {
    super(...args);
    this.#detail = args[1]?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}

/** @type {(target: EventTarget, type: unknown) => Listener[]} */
export let listenersOf;

export class EventTarget {
  static {
    listenersOf = (target, type) => Array.from(target.#registrations(type).ordered, ({ listener }) => listener);
  }

  /**
   * For each type, its registrations in their order, and the same by listener: those that bubble, and those that capture.
   *
   * @type {Map<string, { ordered: Set<Registration>, byListener: Map<Listener, (Registration | undefined)[]> }>}
   */
  #types = new Map();

  /**
   * @param {unknown} type
   * @param {Listener | null} listener
   * @param {Options} [options]
   */
  addEventListener(type, listener, options) {
    const { capture, once, signal } = readOptions(options);
    if (listener === null || listener === undefined || signal?.aborted) return;
    if (Object(listener) !== listener) throw wrongType("listener", "an instance of EventListener", listener);
    const { ordered, byListener } = this.#registrations(type);
    const both = byListener.getOrInsert(listener, []);
    const registration = both[Number(capture)] ?? { listener, capture, once };
    both[Number(capture)] = registration;
    ordered.add(registration);
    signal?.addEventListener("abort", () => this.removeEventListener(type, listener, capture));
  }

  /**
   * @param {unknown} type
   * @param {Listener} listener
   * @param {Options} [options]
   */
  removeEventListener(type, listener, options) {
    const { ordered, byListener } = this.#registrations(type);
    const both = byListener.get(listener) ?? [];
    const slot = Number(readOptions(options).capture);
    if (both[slot] !== undefined) ordered.delete(both[slot]);
    both[slot] = undefined;
    if (!both.some(Boolean)) byListener.delete(listener);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw wrongType("event", "an instance of Event", event);
    const progress = Object.assign(progressOf(event), { target: this, dispatching: true });
    const { ordered } = this.#registrations(event.type);
    for (const registration of [...ordered]) {
      if (progress.stopped || !ordered.has(registration)) continue;
      if (registration.once) this.removeEventListener(event.type, registration.listener, registration.capture);
      notify(registration.listener, this, event);
    }
    Object.assign(progress, { dispatching: false, stopped: false });
    return !event.defaultPrevented;
  }

  /** @param {unknown} type */
  #registrations(type) {
    return this.#types.getOrInsertComputed(`${type}`, () => ({ ordered: new Set(), byListener: new Map() }));
  }
}

describeClass(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
describeClass(CustomEvent);
describeClass(EventTarget, []);

/** @param {Options} [options] */
function readOptions(options) {
  const { capture, once, signal } = typeof options === "boolean" ? { capture: options } : { ...options };
  return { capture: Boolean(capture), once: Boolean(once), signal };
}

/**
 * What a listener throws is uncaught, and does not keep the event from the others.
 *
 * @param {Listener} listener
 * @param {EventTarget} target
 * @param {Event} event
 */
function notify(listener, target, event) {
  try {
    if (typeof listener === "function") listener.call(target, event);
    else listener.handleEvent(event);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
