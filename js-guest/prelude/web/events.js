// `EventTarget`.

import { process } from "../globals/process.js";
import { coded, expectObject, wrongType } from "../internal/checks.js";
import { queueTick } from "../internal/queues.js";
import { CustomEvent, Event, isEvent, stateOf } from "./event.js";
import { describeClass, invalidThis, required, textOf } from "./interface.js";

export { CustomEvent, Event };

/**
 * @typedef {((event: Event) => unknown) | { handleEvent?(event: Event): unknown }} Listener
 * @typedef {{ listener: Listener, capture: boolean, once: boolean, passive: boolean, release?: () => void }} Registration
 * @typedef {object} Registrations those of one type
 * @property {Set<Registration>} ordered
 * @property {Map<Listener, (Registration | undefined)[]>} byListener the one that bubbles, and the one that captures
 */

/** Listeners that `stopImmediatePropagation` does not keep an event from. @type {WeakSet<Listener>} */
const unstoppable = new WeakSet();

/** @type {(target: unknown) => Map<string, Registrations>} */
let typesOf;

export class EventTarget {
  /** @type {Map<string, Registrations>} */
  #types = new Map();

  static {
    typesOf = (target) => {
      if (typeof target === "object" && target !== null && #types in target) return target.#types;
      throw invalidThis("EventTarget");
    };
  }

  /** @param {...any} args a type, a listener, and perhaps options */
  addEventListener(...args) {
    const types = typesOf(this);
    const [given, listener, options] = required(args, "type", "listener");
    const { capture, once, passive, signal } = readOptions(options);
    if (!isListener(listener)) return warnOfNoListener(listener);
    const type = textOf(given);
    if (signal?.aborted) return;

    const { ordered, byListener } = types.getOrInsertComputed(type, noRegistrations);
    const both = byListener.getOrInsert(listener, []);
    if (both[Number(capture)] !== undefined) return;
    /** @type {Registration} */
    const registration = { listener, capture, once, passive };
    both[Number(capture)] = registration;
    ordered.add(registration);
    if (signal === undefined) return;

    const cancel = () => remove(this, type, listener, capture);
    unstoppable.add(cancel);
    signal.addEventListener("abort", cancel);
    registration.release = () => signal.removeEventListener("abort", cancel);
  }

  /** @param {...any} args a type, a listener, and perhaps options */
  removeEventListener(...args) {
    typesOf(this);
    const [type, listener, options] = required(args, "type", "listener");
    if (isListener(listener)) remove(this, textOf(type), listener, options === true || Boolean(options?.capture));
  }

  /** @param {...unknown} args an event */
  dispatchEvent(...args) {
    const types = typesOf(this);
    const [event] = required(args, "event");
    if (!isEvent(event)) throw wrongType("event", "an instance of Event", event);
    const state = stateOf(event);
    const { is, type } = state;
    if (is.dispatching) throw coded(Error, "ERR_EVENT_RECURSION", `The event "${type}" is already being dispatched`);

    state.target = this;
    is.dispatching = true;
    const ordered = types.get(type)?.ordered ?? new Set();
    for (const registration of [...ordered]) {
      const { listener, capture, once, passive } = registration;
      if (!ordered.has(registration) || (is.stopped && !unstoppable.has(listener))) continue;
      if (once) remove(this, type, listener, capture);
      is.passive = passive;
      notify(listener, this, event);
    }
    Object.assign(is, { dispatching: false, passive: false });
    return !is.prevented;
  }
}

describeClass(EventTarget, []);

/** @type {(target: EventTarget, type: unknown) => Listener[]} */
export function listenersOf(target, type) {
  return Array.from(typesOf(target).get(textOf(type))?.ordered ?? [], ({ listener }) => listener);
}

/** @returns {Registrations} */
function noRegistrations() {
  return { ordered: new Set(), byListener: new Map() };
}

/** @type {(target: EventTarget, type: string, listener: Listener, capture: boolean) => void} */
function remove(target, type, listener, capture) {
  const registrations = typesOf(target).get(type);
  const both = registrations?.byListener.get(listener);
  const registration = both?.[Number(capture)];
  if (!registrations || !both || !registration) return;
  both[Number(capture)] = undefined;
  registrations.ordered.delete(registration);
  if (!both.some(Boolean)) registrations.byListener.delete(listener);
  if (registrations.ordered.size === 0) typesOf(target).delete(type);
  registration.release?.();
}

/** @param {unknown} listener */
function isListener(listener) {
  if (listener === null || listener === undefined) return false;
  if (Object(listener) !== listener) throw wrongType("listener", "an instance of EventListener", listener);
  return true;
}

/** @param {unknown} listener */
function warnOfNoListener(listener) {
  process.emitWarning(
    `addEventListener called with ${listener} which has no effect.`,
    "AddEventListenerArgumentTypeWarning",
  );
}

/** @param {any} options */
function readOptions(options) {
  const given = typeof options === "boolean" ? { capture: options } : (options ?? {});
  if (typeof given !== "function" && !Array.isArray(given)) expectObject("options", given);
  const { capture, once, passive, signal } = given;
  if (signal !== undefined && !(Object(signal) === signal && "aborted" in signal)) {
    throw wrongType("options.signal", "an instance of AbortSignal", signal);
  }
  return { capture: Boolean(capture), once: Boolean(once), passive: Boolean(passive), signal };
}

/**
 * What a listener throws or rejects with is uncaught, and does not keep the event from the others.
 *
 * @type {(listener: Listener, target: EventTarget, event: Event) => void}
 */
function notify(listener, target, event) {
  try {
    /** @type {any} */
    const result = typeof listener === "function" ? listener.call(target, event) : listener.handleEvent?.(event);
    if (typeof result?.then === "function") result.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

/** @param {unknown} error */
function throwLater(error) {
  queueTick(() => {
    throw error;
  });
}
