// The options of `Intl.NumberFormat`, as `resolvedOptions` gives them.

import { common } from "../data.js";
import { defined, OptionReader, WIDTHS } from "../options.js";
import { chooseLocale, resolvedTag } from "../tags.js";
import { readDigitOptions } from "./digits.js";
import { numberingSystem } from "./system.js";
import { isUnit } from "./units.js";

/** @param {unknown} locales @param {unknown} given @param {string} caller */
export function resolveNumberOptions(locales, given, caller) {
  const chosen = chooseLocale(locales, true);
  const options = new OptionReader(caller, given);
  const system = numberingSystem(chosen, options.keyword("numberingSystem"));
  const style = options.choice("style", ["decimal", "percent", "currency", "unit"]) ?? "decimal";
  const currency = readCurrency(options, style === "currency");
  const unit = readUnit(options, style === "unit");
  const notation = options.choice("notation", ["standard", "scientific", "engineering", "compact"]) ?? "standard";
  const isCompact = notation === "compact";
  const cents = currency && (common("currencyDigits")[currency.currency] ?? 2);
  const digits = readDigitOptions(options, cents ?? 0, cents ?? (style === "percent" ? 0 : 3), isCompact);
  const compactDisplay = options.choice("compactDisplay", ["short", "long"]) ?? "short";
  const resolved = defined({
    locale: resolvedTag(chosen, { nu: system.name }),
    numberingSystem: system.name,
    style,
    ...currency,
    ...unit,
    ...digits.counts,
    useGrouping: readGrouping(options) ?? (isCompact ? "min2" : "auto"),
    notation,
    compactDisplay: isCompact ? compactDisplay : undefined,
    signDisplay: options.choice("signDisplay", ["auto", "never", "always", "exceptZero", "negative"]) ?? "auto",
    ...digits.rounding,
  });
  return { resolved, digits, system, source: chosen.source };
}

/** @param {OptionReader} options @param {boolean} isUsed */
function readCurrency(options, isUsed) {
  const code = options.text("currency");
  if (code !== undefined && !/^[a-z]{3}$/i.test(code)) throw new RangeError(`Invalid currency code : ${code}`);
  const currencyDisplay = options.choice("currencyDisplay", ["code", "symbol", "narrowSymbol", "name"]) ?? "symbol";
  const currencySign = options.choice("currencySign", ["standard", "accounting"]) ?? "standard";
  if (!isUsed) return undefined;
  if (code === undefined) throw new TypeError("Currency code is required with currency style.");
  return { currency: code.toUpperCase(), currencyDisplay, currencySign };
}

/** @param {OptionReader} options @param {boolean} isUsed */
function readUnit(options, isUsed) {
  const unit = options.text("unit");
  if (unit !== undefined && !isUnit(unit))
    throw new RangeError(`Invalid unit argument for ${options.owner}() '${unit}'`);
  const unitDisplay = options.choice("unitDisplay", WIDTHS) ?? "short";
  if (isUsed && unit === undefined) throw new TypeError(`Invalid unit argument for ${options.owner}() ''`);
  return isUsed ? { unit, unitDisplay } : undefined;
}

/** @param {OptionReader} options */
function readGrouping(options) {
  const { useGrouping } = options.given;
  if (useGrouping === undefined || useGrouping === "true" || useGrouping === "false") return undefined;
  if (useGrouping === true) return "always";
  return useGrouping ? options.choice("useGrouping", ["min2", "auto", "always"]) : false;
}
