// `setTimeout`, `setInterval` and `setImmediate`, and the functions that clear them.

import { expectType } from "../internal/checks.js";
import { builtIn } from "../internal/modules/built-ins.js";
import { cancel, context, reference, schedule } from "../internal/queues.js";
import { process } from "./process.js";

/** @import { Task } from "../internal/queues.js" */

/** As in Node, a delay beyond this is taken as 1 ms. */
const LONGEST_DELAY = 2 ** 31 - 1;
const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
const { apply } = Reflect;

/** @type {Map<string, Timeout>} the timers that have been asked for their number, which can clear them too */
const numbered = new Map();
let lastNumber = 0;
/** @type {Set<string>} */
const warningsGiven = new Set();

/** The fields with an underscore are Node's, which packages read and write. */
class Timeout {
  /** @type {Task} */
  #task = { run: context.bind(() => this.#run()), isReferenced: true };
  #number = ++lastNumber;

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   * @param {unknown} delay
   * @param {boolean} repeats
   */
  constructor(callback, args, delay, repeats) {
    expectType("callback", callback, "function");
    this._idleTimeout = milliseconds(delay);
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this.refresh();
  }

  #run() {
    if (this._repeat) {
      this._idleTimeout = this._repeat;
      this.refresh();
    }
    try {
      if (this._onTimeout) apply(this._onTimeout, this, this._timerArgs);
    } finally {
      if (!this._onTimeout || this._idleTimeout < 0) cancel(this.#task);
      if (this.#task.turn === undefined) this.#end();
    }
  }

  #end() {
    this._destroyed = true;
    if (numbered.size > 0) numbered.delete(`${this.#number}`);
  }

  refresh() {
    if (this._idleTimeout < 0) return this;
    this._destroyed = false;
    schedule(this.#task, Math.trunc(this._idleTimeout));
    return this;
  }

  close() {
    this._idleTimeout = -1;
    this._onTimeout = null;
    cancel(this.#task);
    this.#end();
    return this;
  }

  ref() {
    reference(this.#task, true);
    return this;
  }

  unref() {
    reference(this.#task, false);
    return this;
  }

  hasRef() {
    return this.#task.isReferenced;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    if (!this._destroyed) numbered.set(`${this.#number}`, this);
    return this.#number;
  }
}

class Immediate {
  /** @type {Task} */
  #task;

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  constructor(callback, args) {
    expectType("callback", callback, "function");
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._destroyed = false;
    const run = () => {
      this[Symbol.dispose]();
      apply(callback, this, args);
    };
    this.#task = { run: context.bind(run), isReferenced: true };
    schedule(this.#task);
  }

  ref() {
    reference(this.#task, true);
    return this;
  }

  unref() {
    reference(this.#task, false);
    return this;
  }

  hasRef() {
    return this.#task.isReferenced && !this._destroyed;
  }

  [Symbol.dispose]() {
    this._onImmediate = null;
    this._destroyed = true;
    cancel(this.#task);
  }
}

/** @param {any} delay */
function milliseconds(delay = 1) {
  const number = Number(delay);
  if (number >= 1 && number <= LONGEST_DELAY) return number;
  if (number > LONGEST_DELAY) warn("Overflow", `${number} does not fit into a 32-bit signed integer.`);
  else if (number < 0) warn("Negative", `${number} is a negative number.`);
  else if (Number.isNaN(number)) warn("NaN", "NaN is not a number.");
  return 1;
}

/** @type {(kind: string, problem: string) => void} */
function warn(kind, problem) {
  if (!warningsGiven.has(kind))
    process.emitWarning(`${problem}\nTimeout duration was set to 1.`, `Timeout${kind}Warning`);
  if (kind !== "Overflow") warningsGiven.add(kind);
}

/** @type {(callback: Function, delay?: unknown, ...args: unknown[]) => Timeout} */
export const setTimeout = (callback, delay, ...args) => new Timeout(callback, args, delay, false);

/** @type {(callback: Function, delay?: unknown, ...args: unknown[]) => Timeout} */
export const setInterval = (callback, delay, ...args) => new Timeout(callback, args, delay, true);

/** @type {(callback: Function, ...args: unknown[]) => Immediate} */
export const setImmediate = (callback, ...args) => new Immediate(callback, args);

/** @param {unknown} timer */
export function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") numbered.get(`${timer}`)?.close();
}

/** @param {unknown} timer */
export function clearInterval(timer) {
  clearTimeout(timer);
}

/** @param {unknown} immediate */
export function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

Object.defineProperty(setTimeout, PROMISIFIED, { get: () => builtIn("timers/promises").setTimeout });
Object.defineProperty(setImmediate, PROMISIFIED, { get: () => builtIn("timers/promises").setImmediate });
