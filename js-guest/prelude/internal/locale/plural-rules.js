// `Intl.PluralRules`.

import native from "../../native.js";
import { unavailable } from "../unavailable.js";
import { decimalOf } from "./number/decimal.js";
import { plainText, readDigitOptions, roundDigits } from "./number/digits.js";
import { defined, OptionReader, setTag } from "./options.js";
import { pluralOf } from "./plural.js";
import { chooseLocale, supportedLocales } from "./tags.js";

export class PluralRules {
  #locale;
  #type;
  #digits;

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    this.#locale = chooseLocale(locales, false).base;
    const options = new OptionReader("Intl.PluralRules", given);
    this.#type = options.choice("type", ["cardinal", "ordinal"]) ?? "cardinal";
    this.#digits = readDigitOptions(options, 0, 3, false);
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) {
    return supportedLocales(locales, false);
  }

  /** @param {any} value */
  select(value) {
    const number = +value;
    if (!Number.isFinite(number)) return "other";
    const shown = roundDigits(decimalOf(number), this.#digits);
    return pluralOf(this.#locale, plainText(shown), this.#type === "ordinal");
  }

  selectRange() {
    throw unavailable("Intl.PluralRules's selectRange", "use select with the end of the range");
  }

  resolvedOptions() {
    const locale = this.#locale;
    const categories = native.compute("intlPluralCategories", { locale, isOrdinal: this.#type === "ordinal" });
    const { counts, rounding } = this.#digits;
    return defined({
      locale,
      type: this.#type,
      ...counts,
      pluralCategories: [...categories.slice(0, -1).sort(), "other"],
      ...rounding,
    });
  }
}

setTag(PluralRules);
