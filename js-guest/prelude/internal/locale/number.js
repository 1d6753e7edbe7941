// A number in its en-US forms. It is rounded as the decimal that it prints as, so 1.005 goes up, as in Node.

import { unavailable } from "../unavailable.js";
import { choice, digitCount, expectEnglish } from "./options.js";

/** @typedef {{ digits: string, point: number }} Decimal the value 0.digits × 10^point; zero has no digits */
/** @typedef {{ significant: boolean, least: number, most: number }} Precision */

/** @type {Record<string, string>} any other currency is written as its code */
// biome-ignore format: a table
const SYMBOLS = {
  AUD: "A$", BRL: "R$", CAD: "CA$", CNY: "CN¥", EUR: "€", GBP: "£", HKD: "HK$", ILS: "₪", INR: "₹", JPY: "¥",
  KRW: "₩", MXN: "MX$", NZD: "NZ$", PHP: "₱", TWD: "NT$", USD: "$", VND: "₫", XAF: "FCFA", XCD: "EC$",
  XOF: "F\u202fCFA", XPF: "CFPF",
};
const WHOLE_CURRENCIES =
  "AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW LAK LBP MGA MMK PKR PYG RWF SLL SOS SYP " +
  "UGX VND VUV XAF XOF XPF YER";
const THOUSANDTH_CURRENCIES = "BHD JOD KWD LYD OMR TND";
const SCALES = { short: ["", "K", "M", "B", "T"], long: ["", " thousand", " million", " billion", " trillion"] };

/**
 * @param {number | bigint} value
 * @param {unknown} locales
 * @param {Record<string, any>} options
 */
export function formatNumber(value, locales, options = {}) {
  expectEnglish(locales);
  const style = choice(options, "style", ["decimal", "percent", "currency"]);
  const isCompact = choice(options, "notation", ["standard", "compact"]) === "compact";
  choice(options, "currencySign", ["standard"]);
  choice(options, "numberingSystem", ["latn"]);
  choice(options, "roundingIncrement", [1]);
  choice(options, "roundingMode", ["halfExpand"]);
  choice(options, "roundingPriority", ["auto"]);
  choice(options, "trailingZeroDisplay", ["auto"]);
  const [symbol, cents] = style === "currency" ? currencyOf(options) : ["", undefined];

  let text = Number.isNaN(value) ? "NaN" : "∞";
  let isZero = Number.isNaN(value);
  if (typeof value === "bigint" || Number.isFinite(value)) {
    const exact = decimalOf(value, style === "percent" ? 2 : 0);
    const [least, most] = style === "percent" ? [0, 0] : [cents ?? 0, cents ?? 3];
    const asked = precisionOf(options, least, most);
    /** @type {(decimal: Decimal) => Precision} a compact number keeps two digits, or all of its whole part */
    const precision = ({ point }) => {
      return (
        asked ??
        (isCompact && point < 2
          ? { significant: true, least: 1, most: 2 }
          : { significant: false, least: isCompact ? 0 : least, most: isCompact ? 0 : most })
      );
    };
    /** @param {number} scale */
    const scaled = (scale) => {
      const decimal = { digits: exact.digits, point: exact.point - 3 * scale };
      return round(decimal, precision(decimal));
    };
    let scale = isCompact ? Math.min(Math.max(Math.floor((exact.point - 1) / 3), 0), 4) : 0;
    if (isCompact && scale < 4 && scaled(scale).point > 3) scale++;
    const rounded = scaled(scale);
    const names =
      SCALES[(symbol === "" && choice(options, "compactDisplay", ["short", "long"])) === "long" ? "long" : "short"];
    text = `${formatDigits(rounded, precision(rounded), options, isCompact)}${names[scale]}`;
    isZero = rounded.digits === "";
  }
  const gap = /[A-Z]$/.test(symbol) && /^\d/.test(text) ? "\u00a0" : "";
  return `${signOf(value, isZero, options)}${symbol}${gap}${text}${style === "percent" ? "%" : ""}`;
}

/**
 * @param {Record<string, any>} options
 * @returns {[symbol: string, fractionDigits: number]}
 */
function currencyOf(options) {
  if (options.currency === undefined) throw new TypeError("Currency code is required with currency style.");
  const code = String(options.currency).toUpperCase();
  if (!/^[A-Z]{3}$/.test(code)) throw new RangeError(`Invalid currency code : ${options.currency}`);
  if (options.compactDisplay === "long") throw unavailable("A long compact currency", "leave compactDisplay out");
  const symbol = choice(options, "currencyDisplay", ["symbol", "code"]) === "code" ? code : (SYMBOLS[code] ?? code);
  return [symbol, WHOLE_CURRENCIES.includes(code) ? 0 : THOUSANDTH_CURRENCIES.includes(code) ? 3 : 2];
}

/**
 * The precision that the options ask for, if they do.
 *
 * @param {Record<string, any>} options
 * @param {number} usualLeast
 * @param {number} usualMost
 * @returns {Precision | undefined}
 */
function precisionOf(options, usualLeast, usualMost) {
  const significant = (options.minimumSignificantDigits ?? options.maximumSignificantDigits) !== undefined;
  const [kind, floor, ceiling] = significant ? ["Significant", 1, 21] : ["Fraction", 0, 100];
  const least = digitCount(options, `minimum${kind}Digits`, floor, ceiling);
  const most = digitCount(options, `maximum${kind}Digits`, least ?? floor, ceiling);
  if (significant) return { significant, least: least ?? floor, most: most ?? ceiling };
  if ((least ?? most) === undefined) return undefined;
  return {
    significant,
    least: least ?? Math.min(usualLeast, most ?? 0),
    most: most ?? Math.max(usualMost, least ?? 0),
  };
}

/**
 * @param {number | bigint} value
 * @param {number} shift a power of ten to multiply by
 * @returns {Decimal}
 */
function decimalOf(value, shift) {
  if (Number(value) === 0) return { digits: "", point: 1 };
  const [mantissa = "", exponent] = (typeof value === "bigint" ? `${value}` : value.toExponential()).split("e");
  const digits = mantissa.replace(/\D/g, "");
  return { digits, point: shift + (exponent === undefined ? digits.length : Number(exponent) + 1) };
}

/**
 * @param {Decimal} decimal
 * @param {Precision} precision
 * @returns {Decimal}
 */
function round({ digits, point }, { significant, most }) {
  const count = significant ? most : point + most;
  const kept = digits.slice(0, Math.max(count, 0));
  if (digits.charAt(count) < "5") return { digits: kept, point: kept === "" ? 1 : point };
  const raised = `${BigInt(kept) + 1n}`;
  return { digits: raised, point: point + raised.length - kept.length };
}

/**
 * @param {Decimal} decimal
 * @param {Precision} precision
 * @param {Record<string, any>} options
 * @param {boolean} isCompact
 */
function formatDigits({ digits, point }, { significant, least }, options, isCompact) {
  const width = digitCount(options, "minimumIntegerDigits", 1, 21) ?? 1;
  const whole = digits.slice(0, Math.max(point, 0)).padEnd(point, "0").padStart(width, "0");
  const fraction = `${"0".repeat(Math.max(-point, 0))}${digits.slice(Math.max(point, 0))}`;
  const shown = fraction.replace(/0+$/, "").padEnd(significant ? least - point : least, "0");

  const { useGrouping = "auto" } = options;
  const groupedFrom = useGrouping === "min2" || (isCompact && useGrouping === "auto") ? 5 : 4;
  const lead = whole.length % 3 || 3;
  const isGrouped = useGrouping && whole.length >= groupedFrom;
  const grouped = isGrouped ? whole.slice(0, lead) + whole.slice(lead).replace(/.../g, ",$&") : whole;
  return shown === "" ? grouped : `${grouped}.${shown}`;
}

/**
 * @param {number | bigint} value
 * @param {boolean} isZero once it is rounded
 * @param {Record<string, any>} options
 */
function signOf(value, isZero, options) {
  const display = choice(options, "signDisplay", ["auto", "always", "exceptZero", "negative", "never"]);
  if (display === "never" || (isZero && (display === "exceptZero" || display === "negative"))) return "";
  if (value < 0 || Object.is(value, -0)) return "-";
  return display === "always" || display === "exceptZero" ? "+" : "";
}
