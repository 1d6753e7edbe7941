// The global `Intl`. Each constructor is loaded when it is first read.

import { defineLazily, library } from "../library.js";
import { absent } from "../unavailable.js";
import { common } from "./data.js";
import { canonicalLocales } from "./tags.js";

const FILES = {
  Collator: "collator.js",
  DateTimeFormat: "date/format.js",
  DisplayNames: "display-names.js",
  ListFormat: "list-format.js",
  Locale: "locale.js",
  NumberFormat: "number/format.js",
  PluralRules: "plural-rules.js",
  RelativeTimeFormat: "relative-time-format.js",
  Segmenter: "segmenter.js",
};

/** @type {Record<string, () => string[]>} */
const VALUES = {
  calendar: () => ["gregory"],
  collation: absent("The list of collations", "pass one to Intl.Collator, and read its resolvedOptions"),
  currency: absent("The list of currencies", "any code of three letters is accepted"),
  numberingSystem: () => Object.keys(common("digits")),
  timeZone: () => [...new Set(Object.values(common("zones")))].filter((zone) => /^(?!Etc).+\//.test(zone)),
  unit: () => [...library("internal/locale/number/units.js").UNITS],
};

const functions = {
  /** @param {unknown} locales */
  getCanonicalLocales: (locales) => canonicalLocales(locales),
  /** @param {unknown} key */
  supportedValuesOf(key) {
    const list = Object.hasOwn(VALUES, `${key}`) ? VALUES[`${key}`] : undefined;
    if (list === undefined) throw new RangeError(`Invalid key : ${key}`);
    return list().sort();
  },
};

const namespace = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });
for (const [name, value] of Object.entries(functions)) {
  Object.defineProperty(namespace, name, { value, writable: true, configurable: true });
}
for (const [name, file] of Object.entries(FILES)) {
  defineLazily(namespace, name, () => library(`internal/locale/${file}`)[name], false);
}

export { namespace as Intl };
