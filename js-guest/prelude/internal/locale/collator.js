// `Intl.Collator` and `localeCompare`. The worker makes a sort key for each string, and the keys are compared here.

import native from "../../native.js";
import { unavailable } from "../unavailable.js";
import { callable, OptionReader } from "./options.js";
import { keepRecent } from "./recent.js";
import { chooseLocale, resolvedTag, supportedLocales, withKeywords } from "./tags.js";

const ASCII_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
/** Each ASCII character's place from 1, or 0 for a control character, which is ignored. */
const ASCII_RANKS = Uint8Array.from({ length: 128 }, (_, code) => {
  return ASCII_ORDER.indexOf(String.fromCharCode(code).toLowerCase()) + 1;
});
/** The orders besides a language's usual one, each with the languages that have it. */
const COLLATIONS = /^(emoji|eor) |^(phonebk de|trad (es|fi|sv|vi|bn|kn)|(pinyin|stroke|zhuyin) zh|unihan (ja|ko|zh))\b/;

/** About how many bytes of keys are kept, each key counting for some more than its length. */
const MOST_KEPT = 8 << 20;
const KEY_OVERHEAD = 128;

/** @type {Map<string, Map<string, string>>} the keys under each set of rules, as a sort needs each many times */
const keysByRules = new Map();
let keptLength = 0;

/** @type {(locales: unknown, given: unknown) => { resolved: object, compare: (a: string, b: string) => number }} */
function makeCollator(locales, given) {
  const chosen = chooseLocale(locales, false);
  const { base, keywords } = chosen;
  const options = new OptionReader("Intl.Collator", given);
  const usage = options.choice("usage", ["sort", "search"]) ?? "sort";
  const co = [options.keyword("collation"), keywords.co].find((name) => COLLATIONS.test(`${name} ${base}`));
  const numeric = options.flag("numeric") ?? keywords.kn === "true";
  const cases = ["upper", "lower", "false"];
  const kf = options.choice("caseFirst", cases) ?? cases.find((name) => name === keywords.kf);
  const sensitivity = options.choice("sensitivity", ["base", "accent", "case", "variant"]) ?? "variant";
  const ignorePunctuation = options.flag("ignorePunctuation") ?? /^th\b/.test(base);
  if (usage === "search" && !/^(en|fr|it|nl|pt)\b/.test(base)) {
    throw unavailable(`The search order of '${base}'`, "leave out usage, and set sensitivity");
  }

  const args = { locale: withKeywords(base, { co, kf, kn: `${numeric}` }), sensitivity, ignorePunctuation };
  const rules = Object.values(args).join();
  /** @param {string} text */
  const addKey = (text) => {
    if (keptLength > MOST_KEPT) {
      keysByRules.clear();
      keptLength = 0;
    }
    const [key] = native.compute("intlSortKey", args, text.toWellFormed());
    keysByRules.set(rules, (keysByRules.get(rules) ?? new Map()).set(text, key));
    keptLength += text.length + key.length + KEY_OVERHEAD;
    return key;
  };
  return {
    resolved: {
      locale: resolvedTag(chosen, { co, kf, kn: `${numeric}` }),
      usage,
      sensitivity,
      ignorePunctuation,
      collation: co ?? "default",
      numeric,
      caseFirst: kf ?? (/^(da|mt)\b/.test(base) ? "upper" : "false"),
    },
    compare(a, b) {
      const keys = keysByRules.get(rules);
      const left = keys?.get(a) ?? addKey(a);
      const right = keys?.get(b) ?? addKey(b);
      return left < right ? -1 : left === right ? 0 : 1;
    },
  };
}

/**
 * The default order, if it shows before the first character that is not printable ASCII. This is most calls of a sort.
 *
 * @param {string} a
 * @param {string} b
 */
function compareAscii(a, b) {
  let byCase = 0;
  for (let index = 0; index < a.length || index < b.length; index++) {
    const left = a.charCodeAt(index);
    const right = b.charCodeAt(index);
    if (left === right) continue;
    const leftRank = index < a.length ? ASCII_RANKS[left] : -1;
    const rightRank = index < b.length ? ASCII_RANKS[right] : -1;
    if (!leftRank || !rightRank) return undefined;
    if (leftRank !== rightRank) return leftRank < rightRank ? -1 : 1;
    byCase ||= left > right ? -1 : 1;
  }
  return byCase;
}

const recentCollator = keepRecent(makeCollator);

/** @type {(a: string, b: string, locales: unknown, options: unknown) => number} */
export function compareOnce(a, b, locales, options) {
  const quick = locales === undefined && options === undefined ? compareAscii(a, b) : undefined;
  return quick ?? recentCollator(locales, options).compare(a, b);
}

export const Collator = callable(
  class Collator {
    #resolved;
    #compare;

    /** @param {unknown} [locales] @param {unknown} [options] */
    constructor(locales, options) {
      const { resolved, compare } = recentCollator(locales, options);
      this.#resolved = resolved;
      this.#compare = (/** @type {unknown} */ a, /** @type {unknown} */ b) => compare(`${a}`, `${b}`);
    }

    /** @param {unknown} locales */
    static supportedLocalesOf(locales) {
      return supportedLocales(locales, false);
    }

    get compare() {
      return this.#compare;
    }

    resolvedOptions() {
      return { ...this.#resolved };
    }
  },
);
