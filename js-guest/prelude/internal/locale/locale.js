// `Intl.Locale`.

import { common } from "./data.js";
import { OptionReader, setTag } from "./options.js";
import { formsOf, splitTag, withKeywords } from "./tags.js";

const KEYWORDS = { calendar: "ca", caseFirst: "kf", collation: "co", hourCycle: "hc", numberingSystem: "nu" };
const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const RIGHT_TO_LEFT = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"];

export class Locale {
  #tag;
  #parts;

  /** @param {unknown} tag @param {unknown} [given] */
  constructor(tag, given) {
    if (typeof tag !== "string" && Object(tag) !== tag) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    const options = new OptionReader("Intl.Locale", given);
    const parts = splitTag(formsOf(`${tag}`).canonical);
    const subtags = /** @type {const} */ (["language", "script", "region"]).map((it) => options.text(it) ?? parts[it]);
    options.choice("hourCycle", ["h11", "h12", "h23", "h24"]);
    options.choice("caseFirst", ["upper", "lower", "false"]);
    /** @type {Record<string, string | undefined>} */
    const keywords = { ...parts.keywords, kn: options.flag("numeric")?.toString() ?? parts.keywords.kn };
    for (const [name, key] of Object.entries(KEYWORDS)) keywords[key] = options.keyword(name) ?? keywords[key];
    const base = subtags.filter((subtag) => subtag !== undefined).join("-") + parts.variants;
    this.#tag = formsOf([withKeywords(base, keywords), ...parts.others].join("-")).canonical;
    this.#parts = splitTag(this.#tag);
  }

  static {
    for (const [name, key] of Object.entries(KEYWORDS)) {
      Object.defineProperty(Locale.prototype, name, {
        /** @this {Locale} */
        get() {
          return this.#parts.keywords[key];
        },
        configurable: true,
      });
    }
  }

  get baseName() {
    return this.#parts.base;
  }

  get language() {
    return this.#parts.language;
  }

  get script() {
    return this.#parts.script;
  }

  get region() {
    return this.#parts.region;
  }

  get numeric() {
    return this.#parts.keywords.kn === "true";
  }

  get textInfo() {
    return { direction: RIGHT_TO_LEFT.includes(this.maximize().script ?? "") ? "rtl" : "ltr" };
  }

  get weekInfo() {
    const { region = "001" } = this.maximize();
    const { firstDay, minDays, weekendStart, weekendEnd } = common("weeks");
    /** @param {Record<string, string>} table */
    const local = (table) => table[region] ?? table["001"] ?? "";
    /** @param {Record<string, string>} table */
    const day = (table) => DAYS.indexOf(local(table)) + 1;
    const weekend = [...new Set([day(weekendStart), day(weekendEnd)])];
    return { firstDay: day(firstDay), weekend, minimalDays: Number(local(minDays)) };
  }

  maximize() {
    return new Locale(formsOf(this.#tag).maximal);
  }

  minimize() {
    return new Locale(formsOf(this.#tag).minimal);
  }

  toString() {
    return this.#tag;
  }
}

setTag(Locale);
