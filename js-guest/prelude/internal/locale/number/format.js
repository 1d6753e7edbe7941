// `Intl.NumberFormat`, and a number's `toLocaleString`.

import { unavailable } from "../../unavailable.js";
import { callable } from "../options.js";
import { keepRecent } from "../recent.js";
import { supportedLocales } from "../tags.js";
import { NumberFormatter } from "./formatter.js";

/** @param {string} caller */
const formatters = (caller) => keepRecent((locales, options) => new NumberFormatter(locales, options, caller));
const forMethod = formatters("Number.prototype.toLocaleString");
const forConstructor = formatters("Intl.NumberFormat");

/** @type {(value: number | bigint, locales: unknown, options: unknown) => string} */
export function formatOnce(value, locales, options) {
  return forMethod(locales, options).format(value);
}

/** @param {any} value a string keeps all of its digits */
function toNumeric(value) {
  if (typeof value === "number" || typeof value === "bigint") return value;
  if (value instanceof BigInt) return value.valueOf();
  const number = +value;
  const isDecimal = typeof value === "string" && number !== 0 && Number.isFinite(number) && !/[box]/i.test(value);
  return isDecimal ? value.trim() : number;
}

export const NumberFormat = callable(
  class NumberFormat {
    #formatter;
    #format = (/** @type {unknown} */ value) => this.#formatter.format(toNumeric(value));

    /** @param {unknown} [locales] @param {unknown} [options] */
    constructor(locales, options) {
      this.#formatter = forConstructor(locales, options);
    }

    /** @param {unknown} locales */
    static supportedLocalesOf(locales) {
      return supportedLocales(locales, true);
    }

    get format() {
      return this.#format;
    }

    /** @param {unknown} value */
    formatToParts(value) {
      return this.#formatter.parts(toNumeric(value));
    }

    formatRange() {
      throw unavailable("Intl.NumberFormat's formatRange", "format each end");
    }

    formatRangeToParts() {
      throw unavailable("Intl.NumberFormat's formatRangeToParts", "format each end");
    }

    resolvedOptions() {
      return { ...this.#formatter.resolved };
    }
  },
);
