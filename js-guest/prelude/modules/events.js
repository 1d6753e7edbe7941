// The module `events`.

import { expectType, wrongType } from "../internal/checks.js";
import { addAbortListener } from "../internal/events/aborting.js";
import {
  CAPTURES,
  captureRejectionSymbol,
  checkLimit,
  defaults,
  EventEmitter,
  errorMonitor,
  limitOf,
} from "../internal/events/emitter.js";
import { on, once } from "../internal/events/waiting.js";
import { absent } from "../internal/unavailable.js";
import * as targets from "../web/events.js";

/** @type {WeakMap<object, number>} */
const targetLimits = new WeakMap();

/** @type {(name: string, value: unknown) => Error} */
const notASource = (name, value) => wrongType(name, "an instance of EventEmitter or EventTarget", value);

/** @type {(source: any, name: string) => unknown[]} */
function getEventListeners(source, name) {
  if (typeof source?.listeners === "function") return source.listeners(name);
  if (source instanceof targets.EventTarget) return targets.listenersOf(source, name);
  throw notASource("emitter", source);
}

/** @param {any} source */
function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === "function") return limitOf(source);
  if (source instanceof targets.EventTarget) return targetLimits.get(source) ?? defaults.maxListeners;
  throw notASource("emitter", source);
}

/** @type {(count?: number, ...sources: any[]) => void} */
function setMaxListeners(count = defaults.maxListeners, ...sources) {
  checkLimit("setMaxListeners", count);
  if (sources.length === 0) defaults.maxListeners = count;
  for (const source of sources) {
    if (source instanceof targets.EventTarget) targetLimits.set(source, count);
    else if (typeof source?.setMaxListeners === "function") source.setMaxListeners(count);
    else throw notASource("eventTargets", source);
  }
}

/** @type {(source: any, name: string) => number} */
function listenerCount(source, name) {
  if (typeof source.listenerCount === "function") return source.listenerCount(name);
  if (source instanceof targets.EventTarget) return getEventListeners(source, name).length;
  return EventEmitter.prototype.listenerCount.call(source, name);
}

Object.defineProperties(EventEmitter, {
  captureRejections: {
    get: () => EventEmitter.prototype[CAPTURES],
    set(value) {
      expectType("EventEmitter.captureRejections", value, "boolean");
      EventEmitter.prototype[CAPTURES] = value;
    },
    enumerable: true,
  },
  defaultMaxListeners: {
    get: () => defaults.maxListeners,
    set(count) {
      defaults.maxListeners = checkLimit("defaultMaxListeners", count);
    },
    enumerable: true,
  },
});

export default Object.assign(EventEmitter, {
  addAbortListener,
  captureRejectionSymbol,
  EventEmitter,
  EventEmitterAsyncResource: absent("EventEmitterAsyncResource", "async contexts are not tracked; use EventEmitter"),
  errorMonitor,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  on,
  once,
  setMaxListeners,
  usingDomains: false,
});
