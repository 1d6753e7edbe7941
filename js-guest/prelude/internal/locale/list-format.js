// `Intl.ListFormat`.

import native from "../../native.js";
import { joinParts, OptionReader, setTag, WIDTHS } from "./options.js";
import { chooseLocale, supportedLocales } from "./tags.js";

export class ListFormat {
  #resolved;

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const options = new OptionReader("Intl.ListFormat", given);
    this.#resolved = {
      locale: chooseLocale(locales, false).base,
      type: options.choice("type", ["conjunction", "disjunction", "unit"]) ?? "conjunction",
      style: options.choice("style", WIDTHS) ?? "long",
    };
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) {
    return supportedLocales(locales, false);
  }

  /** @param {Iterable<string>} [list] */
  format(list) {
    return joinParts(this.#parts(list));
  }

  /** @param {Iterable<string>} [list] */
  formatToParts(list) {
    return this.#parts(list);
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }

  /** @param {Iterable<string>} list */
  #parts(list = []) {
    const items = [...list];
    for (const item of items) {
      if (typeof item !== "string") throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
    }
    // A joining word can depend on how the next item starts.
    const starts = items.map((item) => item.slice(0, 32));
    return native.compute("intlListLiterals", { ...this.#resolved, items: starts }).flatMap((literal, index) => {
      const parts = [
        { type: "literal", value: literal },
        { type: "element", value: items[index] ?? "" },
      ];
      return parts.filter((part) => part.value !== "");
    });
  }
}

setTag(ListFormat);
