// The entries of the performance timeline.

import native from "../../native.js";
import { describeClass, required } from "../../web/interface.js";
import { structuredClone } from "../../web/structured-clone.js";
import { coded, expectObject, expectType } from "../checks.js";

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} Fields */

/** Only the prelude has it, and so can construct an entry. */
export const KEY = Symbol("entry");

export class PerformanceEntry {
  #fields;

  /**
   * @param {symbol} key
   * @param {Fields} fields
   */
  constructor(key, fields) {
    if (key !== KEY) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    return { ...this.#fields };
  }
}

export class PerformanceMark extends PerformanceEntry {
  /** @param {any[]} args a name, and options */
  constructor(...args) {
    const [name, options] = required(args, "name");
    expectObject("options", options ?? {});
    const startTime = checkTime("startTime", options?.startTime ?? native.uptime());
    const detail = structuredClone(options?.detail ?? null);
    super(KEY, { name: `${name}`, entryType: "mark", startTime, duration: 0, detail });
  }
}

export class PerformanceMeasure extends PerformanceEntry {}

/** @type {(name: string, time: number) => number} */
export function checkTime(name, time) {
  expectType(name, time, "number");
  if (time < 0) throw coded(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
  return time;
}

/**
 * The entries with a name and a type, where those are given, in order of time.
 *
 * @param {PerformanceEntry[]} entries
 * @param {unknown} [name]
 * @param {unknown} [type]
 */
export function select(entries, name, type) {
  /** @type {(wanted: unknown, value: string) => boolean} */
  const fits = (wanted, value) => wanted === undefined || `${wanted}` === value;
  const found = entries.filter((entry) => fits(name, entry.name) && fits(type, entry.entryType));
  return found.sort((a, b) => a.startTime - b.startTime);
}

for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) {
  describeClass(Class, (/** @type {PerformanceEntry} */ entry) => entry.toJSON());
}
