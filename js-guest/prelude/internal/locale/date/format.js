// `Intl.DateTimeFormat`, and a date's `toLocaleString`, `toLocaleDateString` and `toLocaleTimeString`.

import { timeZone } from "../../environment.js";
import { unavailable } from "../../unavailable.js";
import { callable } from "../options.js";
import { keepRecent } from "../recent.js";
import { supportedLocales } from "../tags.js";
import { DateFormatter } from "./formatter.js";

/** @import { Subject } from "./resolve.js" */

/** @param {Subject} subject */
const formatters = (subject) => keepRecent((locales, options) => new DateFormatter(locales, options, subject));
const recent = { any: formatters("any"), both: formatters("both"), date: formatters("date"), time: formatters("time") };

/** @type {(time: number, subject: Subject, locales: unknown, options: unknown) => string} */
export function formatOnce(time, subject, locales, options) {
  return recent[subject](locales, options, timeZone()).format(time);
}

/** @param {any} date */
function toTime(date) {
  const time = date === undefined ? Date.now() : Math.trunc(date);
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError("Invalid time value");
  return time;
}

export const DateTimeFormat = callable(
  class DateTimeFormat {
    #formatter;
    #format = (/** @type {unknown} */ date) => this.#formatter.format(toTime(date));

    /** @param {unknown} [locales] @param {unknown} [options] */
    constructor(locales, options) {
      this.#formatter = recent.any(locales, options, timeZone());
    }

    /** @param {unknown} locales */
    static supportedLocalesOf(locales) {
      return supportedLocales(locales, true);
    }

    get format() {
      return this.#format;
    }

    /** @param {unknown} [date] */
    formatToParts(date) {
      return this.#formatter.parts(toTime(date));
    }

    formatRange() {
      throw unavailable("Intl.DateTimeFormat's formatRange", "format each end");
    }

    formatRangeToParts() {
      throw unavailable("Intl.DateTimeFormat's formatRangeToParts", "format each end");
    }

    resolvedOptions() {
      return { ...this.#formatter.resolved };
    }
  },
);
