// `EventEmitter`. It is a plain function, and has Node's underscored fields, because packages call it on objects of their
// own, copy its methods, and look into `_events`.

import { process } from "../../globals/process.js";
import { coded, expectType, outOfRange, wrongType } from "../checks.js";
import { inspect } from "../inspect.js";
import { queueTick } from "../queues.js";

/**
 * @typedef {Function & { listener?: Function }} Listener one that runs once stands for its `listener`
 * @typedef {string | symbol} Name
 * @typedef {any} Emitter any object at all may be given these methods
 */

export const errorMonitor = Symbol("events.errorMonitor");
export const captureRejectionSymbol = Symbol.for("nodejs.rejection");
export const CAPTURES = Symbol("kCapture");
export const defaults = { maxListeners: 10 };

/** @type {any} */
export const EventEmitter = /** @type {(this: Emitter, options?: object) => void} */ (
  function EventEmitter(options) {
    /** @type {any} */ (EventEmitter).init.call(this, options);
  }
);

/** @type {(this: Emitter, options?: { captureRejections?: unknown }) => void} */
EventEmitter.init = function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) reset(this);
  this._maxListeners ||= undefined;
  if (options?.captureRejections) expectType("options.captureRejections", options.captureRejections, "boolean");
  this[CAPTURES] = options?.captureRejections || EventEmitter.prototype[CAPTURES];
};

Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

/** @type {Record<string, unknown> & ThisType<Emitter>} */
const members = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  /** @param {unknown} count */
  setMaxListeners(count) {
    this._maxListeners = checkLimit("setMaxListeners", count);
    return this;
  },

  getMaxListeners() {
    return limitOf(this);
  },

  /** @type {(name: Name, ...args: unknown[]) => boolean} */
  emit(name, ...args) {
    if (name === "error") {
      if (this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (this._events?.error === undefined) throw unhandled(args[0]);
    }
    const entry = this._events?.[name];
    if (entry === undefined) return false;
    if (typeof entry === "function") {
      const result = entry.apply(this, args);
      if (result !== undefined && this[CAPTURES]) capture(this, result, name, args);
      return true;
    }
    for (const listener of entry.slice()) {
      const result = listener.apply(this, args);
      if (result !== undefined && this[CAPTURES]) capture(this, result, name, args);
    }
    return true;
  },

  /** @type {(name: Name, listener: Listener) => Emitter} */
  addListener(name, listener) {
    return add(this, name, listener, false);
  },

  /** @type {(name: Name, listener: Listener) => Emitter} */
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },

  /** @type {(name: Name, listener: Listener) => Emitter} */
  once(name, listener) {
    this.on(name, singleUse(this, name, listener));
    return this;
  },

  /** @type {(name: Name, listener: Listener) => Emitter} */
  prependOnceListener(name, listener) {
    this.prependListener(name, singleUse(this, name, listener));
    return this;
  },

  /** @type {(name: Name, listener: Listener) => Emitter} */
  removeListener(name, listener) {
    expectType("listener", listener, "function");
    const list = listOf(this, name);
    let index = list.length - 1;
    while (index >= 0 && list[index] !== listener && list[index]?.listener !== listener) index--;
    if (index < 0) return this;
    const [removed] = list.splice(index, 1);
    if (list.length === 0) forget(this, name);
    else if (list.length === 1) this._events[name] = list[0];
    if (this._events.removeListener !== undefined) this.emit("removeListener", name, removed?.listener ?? listener);
    return this;
  },

  /** @param {[Name] | []} names */
  removeAllListeners(...names) {
    if (this._events === undefined) return this;
    const isWatched = this._events.removeListener !== undefined;
    if (names.length === 0) {
      const others = Reflect.ownKeys(this._events).filter((name) => name !== "removeListener");
      if (isWatched) for (const name of [...others, "removeListener"]) this.removeAllListeners(name);
      reset(this);
    } else if (isWatched) {
      for (const listener of listOf(this, names[0]).toReversed()) this.removeListener(names[0], listener);
    } else if (this._events[names[0]] !== undefined) forget(this, names[0]);
    return this;
  },

  /** @param {Name} name */
  listeners(name) {
    return listOf(this, name).map((each) => each.listener ?? each);
  },

  /** @param {Name} name */
  rawListeners(name) {
    return listOf(this, name).slice();
  },

  /** @type {(name: Name, listener?: Listener) => number} */
  listenerCount(name, listener) {
    const entry = this._events?.[name];
    if (entry === undefined) return 0;
    if (!listener) return typeof entry === "function" ? 1 : entry.length;
    return listOf(this, name).filter((each) => each === listener || each.listener === listener).length;
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
};

Object.assign(EventEmitter.prototype, members, { on: members.addListener, off: members.removeListener });

/**
 * @param {string} name
 * @param {unknown} count
 */
export function checkLimit(name, count) {
  if (typeof count !== "number") throw wrongType(name, "of type number", count);
  if (!(count >= 0)) throw outOfRange(name, ">= 0", count);
  return count;
}

/** @param {Emitter} emitter */
export function limitOf(emitter) {
  return emitter._maxListeners ?? defaults.maxListeners;
}

/** @param {Emitter} emitter */
function reset(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @type {(emitter: Emitter, name: Name) => void} */
function forget(emitter, name) {
  if (--emitter._eventsCount === 0) reset(emitter);
  else delete emitter._events[name];
}

/** @type {(emitter: Emitter, name: Name) => Listener[]} */
function listOf(emitter, name) {
  const entry = emitter._events?.[name];
  return typeof entry === "function" ? [entry] : (entry ?? []);
}

/** @type {(emitter: Emitter, name: Name, listener: Listener, isFirst: boolean) => Emitter} */
function add(emitter, name, listener, isFirst) {
  expectType("listener", listener, "function");
  if (emitter._events === undefined) reset(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit("newListener", name, listener.listener ?? listener);
  if (emitter._events[name] === undefined) {
    emitter._events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  /** @type {Listener[] & { warned?: boolean }} */
  const list = listOf(emitter, name);
  if (isFirst) list.unshift(listener);
  else list.push(listener);
  emitter._events[name] = list;
  const limit = limitOf(emitter);
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, name, list.length);
  }
  return emitter;
}

/** @type {(emitter: Emitter, type: Name, count: number) => void} */
function warnOfLeak(emitter, type, count) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limitOf(emitter)}. Use emitter.setMaxListeners() to increase limit`,
  );
  process.emitWarning(Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count }));
}

/** @type {(emitter: Emitter, name: Name, listener: Listener) => Listener} */
function singleUse(emitter, name, listener) {
  expectType("listener", listener, "function");
  let isUsed = false;
  /** @param {unknown[]} args */
  const wrapper = (...args) => {
    if (isUsed) return undefined;
    isUsed = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

/** @param {unknown} context */
function unhandled(context) {
  if (context instanceof Error) return context;
  let shown = context;
  try {
    shown = inspect(context);
  } catch {}
  return Object.assign(coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`), { context });
}

/** @type {(emitter: Emitter, result: any, name: Name, args: unknown[]) => void} */
function capture(emitter, result, name, args) {
  /** @param {unknown} error */
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === "function") {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // Or else an `error` listener that rejects would be called for ever.
    const captures = emitter[CAPTURES];
    emitter[CAPTURES] = false;
    try {
      emitter.emit("error", error);
    } finally {
      emitter[CAPTURES] = captures;
    }
  };
  try {
    const then = result?.then;
    if (typeof then !== "function") return;
    then.call(result, undefined, (/** @type {unknown} */ error) => queueTick(() => report(error)));
  } catch (error) {
    emitter.emit("error", error);
  }
}
