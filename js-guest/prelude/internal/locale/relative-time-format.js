// `Intl.RelativeTimeFormat`.

import { topic } from "./data.js";
import { NumberFormatter } from "./number/formatter.js";
import { joinParts, OptionReader, setTag, WIDTHS } from "./options.js";
import { chooseLocale, supportedLocales } from "./tags.js";

/** @import { Part } from "./types.js" */

export class RelativeTimeFormat {
  #numbers;
  #fields;
  #style;
  #numeric;

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const options = new OptionReader("Intl.RelativeTimeFormat", given);
    const numberingSystem = options.keyword("numberingSystem");
    this.#numbers = new NumberFormatter(locales, { numberingSystem }, options.owner);
    this.#fields = topic("relativeTimes", chooseLocale(locales, true).source);
    this.#style = options.choice("style", WIDTHS) ?? "long";
    this.#numeric = options.choice("numeric", ["always", "auto"]) ?? "always";
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) {
    return supportedLocales(locales, true);
  }

  /** @type {(value: any, unit: unknown) => string} */
  format(value, unit) {
    return joinParts(this.#parts(+value, `${unit}`, "format"));
  }

  /** @type {(value: any, unit: unknown) => Part[]} */
  formatToParts(value, unit) {
    return this.#parts(+value, `${unit}`, "formatToParts");
  }

  resolvedOptions() {
    const { locale, numberingSystem } = this.#numbers.resolved;
    return { locale, style: this.#style, numeric: this.#numeric, numberingSystem };
  }

  /** @type {(value: number, givenUnit: string, method: string) => Part[]} */
  #parts(value, givenUnit, method) {
    const caller = `Intl.RelativeTimeFormat.prototype.${method}()`;
    if (!Number.isFinite(value)) throw new RangeError(`Value need to be finite number for ${caller}`);
    const unit = /^(year|quarter|month|week|day|hour|minute|second)s?$/.exec(givenUnit)?.[1];
    const field = unit && this.#fields[this.#style === "long" ? unit : `${unit}-${this.#style}`];
    if (!field) throw new RangeError(`Invalid unit argument for ${caller} '${givenUnit}'`);

    const name = this.#numeric === "auto" ? field.named[value] : undefined;
    if (name !== undefined) return [{ type: "literal", value: name }];
    const patterns = value < 0 || Object.is(value, -0) ? field.past : field.future;
    const pattern = patterns[this.#numbers.plural(Math.abs(value))] ?? patterns.other;
    return pattern.split(/(\{0\})/).flatMap((piece) => {
      if (piece === "{0}") return this.#numbers.parts(Math.abs(value)).map((part) => ({ ...part, unit }));
      return piece === "" ? [] : [{ type: "literal", value: piece }];
    });
  }
}

setTag(RelativeTimeFormat);
