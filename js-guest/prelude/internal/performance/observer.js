// `PerformanceObserver`, and the timeline that it watches.

import { setImmediate } from "../../globals/timers.js";
import { coded, expectObject, expectType, invalidValue, wrongType } from "../checks.js";
import { select } from "./entries.js";

/** @import { PerformanceEntry } from "./entries.js" */

/** @type {Record<string, PerformanceEntry[]>} the entries that are kept, by type */
export const timeline = { mark: [], measure: [] };

/** @type {Map<PerformanceObserver, (entry: PerformanceEntry) => void>} */
const observers = new Map();

/** @type {<Entry extends PerformanceEntry>(entry: Entry) => Entry} */
export const record = (entry) => {
  timeline[entry.entryType]?.push(entry);
  for (const offer of observers.values()) offer(entry);
  return entry;
};

export class PerformanceObserverEntryList {
  #entries;

  /** @param {PerformanceEntry[]} entries */
  constructor(entries) {
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }

  /** @type {(name: unknown, type?: unknown) => PerformanceEntry[]} */
  getEntriesByName(name, type) {
    return select(this.#entries, `${name}`, type);
  }

  /** @param {unknown} type */
  getEntriesByType(type) {
    return select(this.#entries, undefined, `${type}`);
  }
}

export class PerformanceObserver {
  static supportedEntryTypes = Object.freeze(["function", "mark", "measure"]);

  #callback;
  /** @type {Set<string>} */
  #types = new Set();
  /** @type {PerformanceEntry[]} */
  #pending = [];

  /** @param {Function} callback */
  constructor(callback) {
    expectType("callback", callback, "function");
    this.#callback = callback;
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} options */
  observe(options = {}) {
    expectObject("options", options);
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) {
      throw coded(
        TypeError,
        "ERR_MISSING_ARGS",
        'The "options.entryTypes" and "options.type" arguments must be specified',
      );
    }
    if (entryTypes && type)
      throw invalidValue("options.entryTypes", entryTypes, "can not be set with options.type together");
    if (type !== undefined) this.#types.add(type);
    else if (Array.isArray(entryTypes)) this.#types = new Set(entryTypes);
    else throw wrongType("options.entryTypes", "string[]", entryTypes);
    observers.set(this, (entry) => this.#offer(entry));
    if (buffered && type !== undefined) for (const entry of timeline[type] ?? []) this.#offer(entry);
  }

  /** @param {PerformanceEntry} entry */
  #offer(entry) {
    if (!this.#types.has(entry.entryType) || this.#pending.push(entry) > 1) return;
    setImmediate(() => {
      if (this.#pending.length > 0) this.#callback(new PerformanceObserverEntryList(this.takeRecords()), this);
    });
  }

  takeRecords() {
    return this.#pending.splice(0);
  }

  disconnect() {
    observers.delete(this);
    this.#types.clear();
    this.#pending = [];
  }
}
