// What stands before and after a number's digits: its sign, its currency or unit, and the word for its magnitude.

import { topic } from "../data.js";
import { joinParts } from "../options.js";
import { unitPattern } from "./units.js";

/** @import { Options, Part } from "../types.js" */
/** @typedef {{ before: Part[], after: Part[], prefix: string, suffix: string, showsDigits: boolean }} Affixes */
/** @typedef {{ resolved: Options, source: string, symbols: Options, pattern: string, names: Options }} Layout */

/** Spaces and marks of direction, which are not counted in the part beside them. */
const MARGINS = /^([\s\u061c\u200e\u200f]*)(.*?)([\s\u061c\u200e\u200f]*)$/s;
const NUMBER = "{0}";

/**
 * @param {Layout} layout
 * @param {object} number
 * @param {string} number.sign "-", "+" or ""
 * @param {string | undefined} number.compact the pattern for its magnitude
 * @param {string} number.plural
 * @param {boolean} number.hasDigits
 * @returns {Affixes}
 */
export function affixesOf(layout, { sign, compact, plural, hasDigits }) {
  const { resolved, source, symbols } = layout;
  /** @type {Part[]} */
  const parts = [];
  /** @type {(type: string, text: string) => void} */
  const add = (type, text) => {
    const pieces = type === "literal" ? [text] : (MARGINS.exec(text)?.slice(1) ?? []);
    for (const [index, value] of pieces.entries()) {
      const last = parts.at(-1);
      if (index !== 1 && last?.type === "literal") last.value += value;
      else if (value !== "") parts.push({ type: index === 1 ? type : "literal", value });
    }
  };
  const addNumber = () => {
    const tokens =
      signedPattern(compact ?? layout.pattern, sign).match(/[#0][#0,.]*|[¤%+-]|(?:'.*?'|[^#0¤%+'-])+/g) ?? [];
    for (const [index, token] of tokens.entries()) {
      if (isDigits(token)) add("number", NUMBER);
      else if (token === "-") add("minusSign", symbols.minusSign);
      else if (token === "+") add("plusSign", symbols.plusSign);
      else if (token === "%") add(resolved.style === "unit" ? "unit" : "percentSign", symbols.percentSign);
      else if (token !== "¤") add(compact ? "compact" : "literal", token.replaceAll("'", ""));
      else {
        const symbol = currencySymbol(layout);
        if (hasDigits && isDigits(tokens[index - 1]) && /^[^\p{S}\p{Z}]/u.test(symbol)) add("literal", "\u00a0");
        add("currency", symbol);
        if (hasDigits && isDigits(tokens[index + 1]) && /[^\p{S}\p{Z}]$/u.test(symbol)) add("literal", "\u00a0");
      }
    }
  };

  const unit = namedUnit(resolved);
  const isNamedCurrency = resolved.currencyDisplay === "name";
  let outer = NUMBER;
  if (unit) outer = unitPattern(source, unit, resolved.unitDisplay ?? "short", plural);
  if (isNamedCurrency) outer = layout.names[plural] ?? layout.names.other;
  for (const piece of outer.split(/(\{\d\})/)) {
    if (piece === NUMBER) addNumber();
    else if (piece !== "{1}") add(unit ? "unit" : "literal", piece);
    else {
      const names = topic("currencyNames", source)[resolved.currency];
      add("currency", names?.[plural] ?? names?.other ?? names?.name ?? resolved.currency);
    }
  }
  // Some patterns spell the number out, and have no place for its digits.
  const place = parts.findIndex((part) => part.type === "number");
  const before = place < 0 ? parts : parts.slice(0, place);
  const after = place < 0 ? [] : parts.slice(place + 1);
  return { before, after, prefix: joinParts(before), suffix: joinParts(after), showsDigits: place >= 0 };
}

/**
 * The unit whose pattern goes round the number. A percentage has a number pattern of its own, with no compact forms.
 *
 * @param {Options} resolved
 * @returns {string | undefined}
 */
export function namedUnit({ style, unit, unitDisplay, notation }) {
  if (style !== "percent" && unit !== "percent") return unit;
  return notation === "compact" || unitDisplay === "long" ? "percent" : undefined;
}

/** @param {string | undefined} token */
function isDigits(token) {
  return token?.[0] === "#" || token?.[0] === "0";
}

/** @type {(pattern: string, sign: string) => string} */
function signedPattern(pattern, sign) {
  const [positive = "", negative = `-${positive}`] = pattern.split(";");
  if (sign === "+") return negative.includes("-") ? negative.replace("-", "+") : `+${positive}`;
  return sign === "-" ? negative : positive;
}

/** @type {(layout: Layout) => string} */
function currencySymbol({ resolved: { currency, currencyDisplay }, source }) {
  const symbols = currencyDisplay === "code" ? undefined : topic("currencies", source)[currency];
  return (currencyDisplay === "narrowSymbol" ? symbols?.narrow : undefined) ?? symbols?.symbol ?? currency;
}
