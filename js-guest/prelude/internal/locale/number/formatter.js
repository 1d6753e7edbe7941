// Lays a number out by a locale's patterns.

import { topic } from "../data.js";
import { joinParts } from "../options.js";
import { pluralOf } from "../plural.js";
import { affixesOf, namedUnit } from "./affixes.js";
import { decimalOf, shift } from "./decimal.js";
import { plainText, roundDigits } from "./digits.js";
import { resolveNumberOptions } from "./resolve.js";

/** @import { Part, Plurals } from "../types.js" */
/** @import { Affixes, Layout } from "./affixes.js" */
/** @import { Decimal } from "./decimal.js" */
/** @import { Shown } from "./digits.js" */
/** @typedef {number | bigint | string} Numeric a string is a finite decimal number */

export class NumberFormatter {
  #digits;
  #write;
  /** @type {Layout} */
  #layout;
  /** @type {Plurals[] | undefined} */
  #compactPatterns;
  #grouping;
  #hasName;
  /** @type {Map<string, Affixes>} */
  #affixes = new Map();

  /** @param {unknown} locales @param {unknown} given @param {string} caller as errors name it */
  constructor(locales, given, caller) {
    const { resolved, digits, system, source } = resolveNumberOptions(locales, given, caller);
    const { style, currencyDisplay, useGrouping } = resolved;
    const hasSymbol = style === "currency" && currencyDisplay !== "name";
    const currency = style === "currency" ? topic("currencies", source)[resolved.currency] : undefined;
    this.#hasName = namedUnit(resolved) !== undefined || currencyDisplay === "name";

    let pattern = system.entry("decimal");
    if (hasSymbol) pattern = currency?.pattern ?? system.entry(resolved.currencySign.replace("standard", "currency"));
    else if (!this.#hasName && style !== "decimal") pattern = system.entry("percent");
    const symbols = { ...system.entry("symbols") };
    if (style === "currency") {
      symbols.decimal = currency?.decimal ?? symbols.currencyDecimal ?? symbols.decimal;
      symbols.group = currency?.group ?? symbols.currencyGroup ?? symbols.group;
    }
    if (resolved.notation === "compact") {
      this.#compactPatterns = system.entry(hasSymbol ? "shortCurrency" : resolved.compactDisplay);
    }

    const [, others, first = "###"] = /(?:,(#+))?,([#0]+)(?![#0,])/.exec(pattern) ?? [];
    const usualLead = useGrouping === "always" ? 1 : topic("numbers", source).minimumGrouping;
    const from = useGrouping ? first.length + (useGrouping === "min2" ? 2 : usualLead) : Number.POSITIVE_INFINITY;
    this.#grouping = { from, first: first.length, others: (others ?? first).length };
    this.#layout = { resolved, source, symbols, pattern, names: system.entry("currencyName") };
    this.#digits = digits;
    this.#write = system.write;
    this.resolved = resolved;
  }

  /** @param {Numeric} value */
  format(value) {
    const { affixes, shown, exponent } = this.#analyse(value);
    if (!shown || exponent !== undefined || !affixes.showsDigits) return joinParts(this.parts(value));
    const { group, decimal } = this.#layout.symbols;
    const whole = shown.whole.length < this.#grouping.from ? shown.whole : this.#groups(shown.whole).join(group);
    return affixes.prefix + this.#write(shown.fraction ? whole + decimal + shown.fraction : whole) + affixes.suffix;
  }

  /** @param {Numeric} value */
  parts(value) {
    const { affixes, shown, exponent } = this.#analyse(value);
    const { symbols } = this.#layout;
    /** @type {Part[]} */
    const parts = [];
    /** @type {(type: string, text: string) => unknown} */
    const add = (type, text) => parts.push({ type, value: this.#write(text) });
    if (!shown) {
      if (Number.isNaN(value)) add("nan", symbols.nan);
      else add("infinity", symbols.infinity);
    } else if (affixes.showsDigits) {
      for (const [index, group] of this.#groups(shown.whole).entries()) {
        if (index > 0) add("group", symbols.group);
        add("integer", group);
      }
      if (shown.fraction) add("decimal", symbols.decimal);
      if (shown.fraction) add("fraction", shown.fraction);
    }
    if (exponent !== undefined) {
      add("exponentSeparator", symbols.exponential);
      if (exponent < 0) add("exponentMinusSign", symbols.minusSign);
      add("exponentInteger", `${Math.abs(exponent)}`);
    }
    return [...affixes.before, ...parts, ...affixes.after].map((part) => ({ ...part }));
  }

  /** @param {number} value finite */
  plural(value) {
    return pluralOf(this.#layout.source, plainText(roundDigits(decimalOf(value), this.#digits)));
  }

  /** @type {(value: Numeric) => { affixes: Affixes, shown?: Shown, exponent?: number }} */
  #analyse(value) {
    if (typeof value === "number" && !Number.isFinite(value)) {
      return { affixes: this.#affixesFor(this.#sign(value < 0, Number.isNaN(value)), undefined, "other", false) };
    }
    const { style, notation } = this.resolved;
    const { source } = this.#layout;
    const exact = shift(decimalOf(value), style === "percent" ? 2 : 0);
    let magnitude = exact.point - 1;
    let scale = notation === "standard" ? 0 : this.#scaleAt(magnitude);
    let shown = roundDigits(shift(exact, -scale), this.#digits);
    if (notation !== "standard" && shown.rounded.digits !== "" && shown.rounded.point + scale > exact.point) {
      scale = this.#scaleAt(++magnitude);
      shown = roundDigits(shift(exact, -scale), this.#digits);
    }

    const forms = scale === 0 ? undefined : this.#compactAt(magnitude);
    let compact = forms && !exact.isNegative && plainText(shown) === "1" ? forms[1] : undefined;
    if (forms) compact ??= forms[pluralOf(source, plainText(shown))] ?? forms.other;
    let plural = "other";
    if (this.#hasName) {
      plural = pluralOf(source, plainText(scale === 0 ? shown : this.#unscaled(shown.rounded, scale)));
    }
    const affixes = this.#affixesFor(this.#sign(exact.isNegative, shown.rounded.digits === ""), compact, plural, true);
    return { affixes, shown, exponent: notation === "scientific" || notation === "engineering" ? scale : undefined };
  }

  /** @type {(rounded: Decimal, scale: number) => Shown} */
  #unscaled(rounded, scale) {
    return roundDigits(shift(rounded, scale), {
      ...this.#digits,
      fraction: undefined,
      significant: { least: 1, most: 21 },
    });
  }

  /** @param {number} magnitude */
  #compactAt(magnitude) {
    return this.#compactPatterns?.[Math.min(magnitude - 3, this.#compactPatterns.length - 1)];
  }

  /** @param {number} magnitude of a number, which is shown divided by ten to the power that this returns */
  #scaleAt(magnitude) {
    if (this.resolved.notation === "scientific") return magnitude;
    if (this.resolved.notation === "engineering") return Math.floor(magnitude / 3) * 3;
    const pattern = this.#compactAt(magnitude)?.other ?? "0";
    if (pattern === "0") return 0;
    return Math.min(magnitude, (this.#compactPatterns?.length ?? 0) + 2) + 1 - (/0+/.exec(pattern)?.[0].length ?? 1);
  }

  /** @type {(isNegative: boolean, isZero: boolean) => string} */
  #sign(isNegative, isZero) {
    const display = this.resolved.signDisplay;
    if (display === "never" || (isZero && (display === "exceptZero" || display === "negative"))) return "";
    if (isNegative) return "-";
    return display === "always" || display === "exceptZero" ? "+" : "";
  }

  /** @type {(sign: string, compact: string | undefined, plural: string, hasDigits: boolean) => Affixes} */
  #affixesFor(sign, compact, plural, hasDigits) {
    const key = hasDigits && !compact ? sign + plural : `${hasDigits}${sign}${plural}${compact}`;
    let affixes = this.#affixes.get(key);
    if (affixes === undefined) {
      affixes = affixesOf(this.#layout, { sign, compact, plural, hasDigits });
      this.#affixes.set(key, affixes);
    }
    return affixes;
  }

  /** @param {string} whole */
  #groups(whole) {
    const { from, first, others } = this.#grouping;
    if (whole.length < from) return [whole];
    const groups = [whole.slice(-first)];
    for (let end = whole.length - first; end > 0; end -= others)
      groups.push(whole.slice(Math.max(end - others, 0), end));
    return groups.reverse();
  }
}
