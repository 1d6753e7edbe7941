// `Intl.DisplayNames`, for languages, regions, scripts and currencies.

import { unavailable } from "../unavailable.js";
import { topic } from "./data.js";
import { defined, OptionReader, setTag, WIDTHS } from "./options.js";
import { chooseLocale, formsOf, splitTag, supportedLocales } from "./tags.js";

/** @type {Record<string, RegExp>} */
const CODES = {
  language: /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i,
  region: /^([a-z]{2}|\d{3})$/i,
  script: /^[a-z]{4}$/i,
  currency: /^[a-z]{3}$/i,
};

export class DisplayNames {
  #source;
  #resolved;

  /** @param {unknown} locales @param {unknown} given */
  constructor(locales, given) {
    const { base, source } = chooseLocale(locales, true);
    const options = new OptionReader("Intl.DisplayNames", given);
    const type = options.choice("type", [...Object.keys(CODES), "calendar", "dateTimeField"]);
    if (type === undefined) throw new TypeError("invalid_argument");
    if (!(type in CODES)) throw unavailable(`The display name of a ${type}`, "keep the names in an object");
    const languageDisplay = options.choice("languageDisplay", ["dialect", "standard"]) ?? "dialect";
    this.#source = source;
    this.#resolved = {
      locale: base,
      style: options.choice("style", WIDTHS) ?? "long",
      type,
      fallback: options.choice("fallback", ["code", "none"]) ?? "code",
      languageDisplay: type === "language" ? languageDisplay : undefined,
    };
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) {
    return supportedLocales(locales, true);
  }

  /** @param {unknown} given */
  of(given) {
    const { type, fallback, style } = this.#resolved;
    const code = `${given}`;
    if (!CODES[type]?.test(code)) throw new RangeError("invalid_argument");
    const upper = code.toUpperCase();
    let name;
    if (type === "language") name = this.#language(code);
    else if (type === "script") name = this.#name(upper.charAt(0) + code.slice(1).toLowerCase());
    else if (type === "region") name = this.#name(code === upper ? code : "");
    else if (style === "long") name = topic("currencyNames", this.#source)[upper]?.name;
    else {
      const symbols = topic("currencies", this.#source)[upper];
      name = (style === "narrow" ? symbols?.narrow : undefined) ?? symbols?.symbol;
    }
    return name ?? (fallback === "code" ? code : undefined);
  }

  resolvedOptions() {
    return defined(this.#resolved);
  }

  /** @param {string} code */
  #name(code) {
    const names = topic("displayNames", this.#source);
    return (this.#resolved.style === "long" ? undefined : names[`${code}-alt-short`]) ?? names[code] ?? undefined;
  }

  /** @param {string} code */
  #language(code) {
    const { language, script, region, variants } = splitTag(formsOf(code).canonical);
    if (variants !== "") throw unavailable("The display name of a language's variant", "leave the variant out");
    const dialects = this.#resolved.languageDisplay === "dialect" ? [[script, region], [script], [region]] : [];
    const covered = dialects.find((subtags) => this.#name([language, ...subtags].join("-"))) ?? [];
    const name = this.#name([language, ...covered].join("-"));
    const rest = [script, region].flatMap((it) => (it && !covered.includes(it) ? [this.#name(it) ?? it] : []));
    if (name === undefined || rest.length === 0) return name;
    const { localePattern = "", localeSeparator = "" } = topic("displayNames", this.#source);
    const details = rest.join(localeSeparator.slice(3, -3)).replaceAll("(", "[").replaceAll(")", "]");
    return localePattern.replace("{0}", name).replace("{1}", details);
  }
}

setTag(DisplayNames);
