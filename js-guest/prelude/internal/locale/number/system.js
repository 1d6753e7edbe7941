// Numbering systems, such as the Arabic digits.

import { unavailable } from "../../unavailable.js";
import { common, topic } from "../data.js";

/** @import { Chosen } from "../tags.js" */

/**
 * @param {Chosen} locale
 * @param {string | undefined} option
 */
export function numberingSystem({ base, source, keywords }, option) {
  const data = topic("numbers", source);
  const asked = [option, keywords.nu].find((name) => name === "latn" || (name && name in common("digits")));
  /** @type {string} */
  const name = asked ?? data.system;
  // These two have symbols of their own, which CLDR's packages give only for the locales that use them.
  if (name.startsWith("arab") && !data[`${name} symbols`]) {
    throw unavailable(`The numbering system '${name}' in '${base}'`, "leave it out, or use a locale such as ar-EG");
  }
  const digits = name === "latn" ? undefined : [...(common("digits")[name] ?? "")];
  return {
    name,
    /** @type {(key: string) => any} the locale's symbols, or one of its patterns */
    entry: (key) => data[`${name} ${key}`] ?? data[`latn ${key}`],
    /** @type {(ascii: string) => string} */
    write: digits ? (ascii) => ascii.replace(/\d/g, (digit) => digits[+digit] ?? digit) : (ascii) => ascii,
  };
}
