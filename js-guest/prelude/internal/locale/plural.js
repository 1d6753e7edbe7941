// The plural category of a number, which the worker knows.

import native from "../../native.js";

/**
 * @param {string} locale
 * @param {string} digits the number as it is shown, in ASCII and without its sign
 * @param {boolean} [isOrdinal]
 */
export function pluralOf(locale, digits, isOrdinal = false) {
  if (!isOrdinal && (locale === "en" || locale === "en-US")) return digits === "1" ? "one" : "other";
  return native.compute("intlPlural", { locale, isOrdinal }, digits)[0];
}
