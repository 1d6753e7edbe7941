// Language tags, and the choice of a locale from those that a program asks for.

import native from "../../native.js";
import { unavailable } from "../unavailable.js";
import { common, hasTopics } from "./data.js";

/** @typedef {{ base: string, source: string, keywords: Record<string, string> }} Chosen `source` names its data */

const DEFAULT = "en-US";
const MOST_KEPT = 256;

/** @type {Map<string, { canonical: string, maximal: string, minimal: string }>} */
const knownForms = new Map();

/** @param {string} tag */
export function formsOf(tag) {
  if (tag === DEFAULT) return { canonical: tag, maximal: "en-Latn-US", minimal: "en" };
  const known = knownForms.get(tag);
  if (known !== undefined) return known;
  const forms = native.compute("intlLocale", {}, tag);
  if (forms.canonical === null) throw new RangeError("Incorrect locale information provided");
  if (knownForms.size === MOST_KEPT) knownForms.clear();
  knownForms.set(tag, forms);
  return forms;
}

/** @param {any} locales */
export function canonicalLocales(locales) {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError("Incorrect locale information provided");
  const isOne = typeof locales === "string" || locales[Symbol.toStringTag] === "Intl.Locale";
  /** @type {Set<string>} */
  const tags = new Set();
  Array.prototype.forEach.call(isOne ? [locales] : locales, (tag) => {
    if (typeof tag !== "string" && Object(tag) !== tag) throw new TypeError("Language ID should be string or object.");
    // Programs pass this for the default locale. It is well formed, though ICU4X takes no language so long.
    tags.add(/^[a-z]{5,8}$/.test(`${tag}`) ? `${tag}` : formsOf(`${tag}`).canonical);
  });
  return [...tags];
}

/** @param {string} tag a canonical one */
export function splitTag(tag) {
  const [base = "", ...extensions] = tag.split(/-(?=\w-)/);
  const privateUse = extensions.findIndex((extension) => extension.startsWith("x-"));
  const unicode = extensions.slice(0, privateUse < 0 ? undefined : privateUse).find((it) => it.startsWith("u-")) ?? "";
  const pairs = [...unicode.matchAll(/-(\w\w)\b((?:-\w{3,})*)/g)];
  const [, language = "", script, region, variants = ""] =
    /^(\w+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3})\b)?(.*)/.exec(base) ?? [];
  /** @type {Record<string, string>} */
  const keywords = Object.fromEntries(pairs.map(([, key, value = ""]) => [key, value.slice(1) || "true"]));
  return { base, language, script, region, variants, keywords, others: extensions.filter((it) => it !== unicode) };
}

/** @type {(base: string, keywords: Record<string, string | undefined>) => string} */
export function withKeywords(base, keywords) {
  const pairs = Object.entries(keywords).filter(([, value]) => value !== undefined);
  const subtags = pairs.map(([key, value]) => (value === "true" ? key : `${key}-${value}`)).sort();
  return subtags.length === 0 ? base : `${base}-u-${subtags.join("-")}`;
}

/**
 * A resolved locale: it keeps each keyword that was asked for and that no option overrode.
 *
 * @type {(chosen: Chosen, used: Record<string, string | undefined>) => string}
 */
export function resolvedTag({ base, keywords }, used) {
  return withKeywords(base, Object.fromEntries(Object.entries(used).filter(([key, value]) => keywords[key] === value)));
}

/** @param {string} base the longest start of which that CLDR has a locale for is returned */
function lookUp(base) {
  let found = base;
  while (found !== "" && !common("locales").all.includes(` ${found} `)) found = found.replace(/-?\w+$/, "");
  return found;
}

/** @param {string} base a locale of CLDR's */
function sourceOf(base) {
  const { language, script, region } = splitTag(base);
  if (!common("locales").languages.includes(language)) return undefined;
  const written = language === "zh" ? splitTag(formsOf(base).maximal).script : script;
  const stem = written ? `${language}-${written}` : language;
  return [`${stem}-${region}`, stem].find(hasTopics);
}

/**
 * A locale that CLDR does not have is passed over, as in Node. One that only the guest lacks is too, but never for the
 * default, which would be a wrong answer.
 *
 * @param {unknown} locales
 * @param {boolean} needsTopics or else the worker's data is enough, which covers every language
 * @returns {Chosen}
 */
export function chooseLocale(locales, needsTopics) {
  let lacking;
  for (const tag of canonicalLocales(locales)) {
    if (tag === DEFAULT) return { base: DEFAULT, source: "en", keywords: {} };
    const { base: asked, keywords } = splitTag(tag);
    const base = lookUp(asked);
    if (base === "") continue;
    const source = needsTopics ? sourceOf(base) : base;
    if (source !== undefined) return { base, source, keywords };
    lacking ??= tag;
  }
  if (lacking === undefined) return { base: DEFAULT, source: "en", keywords: {} };
  throw unavailable(`The locale '${lacking}'`, `use one of the languages ${common("locales").languages.join(", ")}`);
}

/** @type {(locales: unknown, needsTopics: boolean) => string[]} */
export function supportedLocales(locales, needsTopics) {
  return canonicalLocales(locales).filter((tag) => {
    const base = lookUp(splitTag(tag).base);
    return base !== "" && (!needsTopics || sourceOf(base) !== undefined);
  });
}
