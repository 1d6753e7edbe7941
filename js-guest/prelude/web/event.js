// `Event` and `CustomEvent`. As in Node there is no tree of targets, so nothing bubbles or is captured.

import { expectObject } from "../internal/checks.js";
import native from "../native.js";
import { describeClass, invalidThis, required, textOf } from "./interface.js";

/**
 * @typedef {object} State
 * @property {string} type
 * @property {number} timeStamp
 * @property {import("./events.js").EventTarget | null} target
 * @property {Record<string, boolean>} is
 */

/** @type {(event: unknown) => State} */
export let stateOf;
/** @type {(value: unknown) => value is Event} */
export let isEvent;

export class Event {
  /** @type {State} */
  #state;

  static {
    isEvent = (value) => typeof value === "object" && value !== null && #state in value;
    stateOf = (event) => {
      if (isEvent(event)) return event.#state;
      throw invalidThis("Event");
    };
  }

  /** @param {...any} args a type, and perhaps options */
  constructor(...args) {
    const [type, init] = required(args, "type");
    if (init !== undefined && init !== null && typeof init !== "function") expectObject("options", init);
    const is = { bubbles: !!init?.bubbles, cancelable: !!init?.cancelable, composed: !!init?.composed };
    this.#state = { type: textOf(type), timeStamp: native.uptime(), target: null, is };
  }

  /** @param {...unknown} args a type, whether it bubbles, and whether it can be cancelled */
  initEvent(...args) {
    const [type, bubbles, cancelable] = required(args, "type");
    const state = stateOf(this);
    if (state.is.dispatching) return;
    state.type = textOf(type);
    Object.assign(state.is, { bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  stopImmediatePropagation() {
    Object.assign(stateOf(this).is, { stopped: true, kept: true });
  }

  preventDefault() {
    const { is } = stateOf(this);
    if (is.cancelable && !is.passive) is.prevented = true;
  }

  get target() {
    return stateOf(this).target;
  }

  get currentTarget() {
    return stateOf(this).is.dispatching ? stateOf(this).target : null;
  }

  get srcElement() {
    return stateOf(this).target;
  }

  get type() {
    return stateOf(this).type;
  }

  get cancelable() {
    return Boolean(stateOf(this).is.cancelable);
  }

  get defaultPrevented() {
    return Boolean(stateOf(this).is.prevented);
  }

  get timeStamp() {
    return stateOf(this).timeStamp;
  }

  composedPath() {
    return stateOf(this).is.dispatching ? [stateOf(this).target] : [];
  }

  get returnValue() {
    return !stateOf(this).is.prevented;
  }

  get bubbles() {
    return Boolean(stateOf(this).is.bubbles);
  }

  get composed() {
    return Boolean(stateOf(this).is.composed);
  }

  get eventPhase() {
    return stateOf(this).is.dispatching ? 2 : 0;
  }

  get cancelBubble() {
    return Boolean(stateOf(this).is.kept);
  }

  set cancelBubble(value) {
    stateOf(this).is.kept ||= Boolean(value);
  }

  stopPropagation() {
    stateOf(this).is.kept = true;
  }

  get isTrusted() {
    return Boolean(stateOf(this).is.trusted);
  }
}

export class CustomEvent extends Event {
  #detail;

  /** @param {...any} args a type, and perhaps options */
  constructor(...args) {
    super(...args);
    this.#detail = args[1]?.detail ?? null;
  }

  get detail() {
    if (!isEvent(this) || !(#detail in this)) throw invalidThis("CustomEvent");
    return this.#detail;
  }
}

for (const [value, phase] of ["NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"].entries()) {
  Object.defineProperty(Event, phase, { value, enumerable: true });
}
for (const Class of [Event, CustomEvent]) Object.defineProperty(Class, "length", { value: 1 });

describeClass(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
describeClass(CustomEvent);
