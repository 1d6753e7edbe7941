// The options that say how many digits a number shows and how it is rounded, which two constructors share.

import { round } from "./decimal.js";

/** @import { OptionReader } from "../options.js" */
/** @import { Decimal } from "./decimal.js" */
/** @typedef {ReturnType<typeof readDigitOptions>} DigitOptions */
/** @typedef {{ rounded: Decimal, whole: string, fraction: string }} Shown */

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
const MODES = "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven".split(" ");

/**
 * @param {OptionReader} options
 * @param {number} usualLeast fraction digits
 * @param {number} usualMost
 * @param {boolean} isCompact
 */
export function readDigitOptions(options, usualLeast, usualMost, isCompact) {
  const minimumIntegerDigits = options.count("minimumIntegerDigits", 1, 21) ?? 1;
  const roundingIncrement = options.count("roundingIncrement", 1, 5000) ?? 1;
  if (!INCREMENTS.includes(roundingIncrement)) throw new RangeError("roundingIncrement value is out of range.");
  const rounding = {
    roundingIncrement,
    roundingMode: options.choice("roundingMode", MODES) ?? "halfExpand",
    roundingPriority: options.choice("roundingPriority", ["auto", "morePrecision", "lessPrecision"]) ?? "auto",
    trailingZeroDisplay: options.choice("trailingZeroDisplay", ["auto", "stripIfInteger"]) ?? "auto",
  };
  const has = (/** @type {string} */ kind) => {
    return options.given[`minimum${kind}Digits`] !== undefined || options.given[`maximum${kind}Digits`] !== undefined;
  };
  const needsBoth = rounding.roundingPriority !== "auto";
  let significant = needsBoth || has("Significant") ? readSignificant(options) : undefined;
  let fraction;
  if (needsBoth || (!significant && (has("Fraction") || !isCompact))) {
    fraction = readFraction(options, usualLeast, roundingIncrement === 1 ? usualMost : usualLeast);
  } else if (!significant) {
    fraction = { least: 0, most: 0 };
    significant = { least: 1, most: 2 };
    rounding.roundingPriority = "morePrecision";
  }
  if (roundingIncrement !== 1 && significant) throw new TypeError("RoundingType is not fractionDigits");
  if (roundingIncrement !== 1 && fraction?.least !== fraction?.most) {
    throw new RangeError("maximumFractionDigits value is out of range.");
  }
  const counts = {
    minimumIntegerDigits,
    minimumFractionDigits: fraction?.least,
    maximumFractionDigits: fraction?.most,
    minimumSignificantDigits: significant?.least,
    maximumSignificantDigits: significant?.most,
  };
  return { counts, fraction, significant, rounding };
}

/** @param {OptionReader} options */
function readSignificant(options) {
  const least = options.count("minimumSignificantDigits", 1, 21) ?? 1;
  return { least, most: options.count("maximumSignificantDigits", least, 21) ?? 21 };
}

/** @type {(options: OptionReader, usualLeast: number, usualMost: number) => { least: number, most: number }} */
function readFraction(options, usualLeast, usualMost) {
  const least = options.count("minimumFractionDigits", 0, 100);
  const most = options.count("maximumFractionDigits", least ?? 0, 100);
  return { least: least ?? Math.min(usualLeast, most ?? usualLeast), most: most ?? Math.max(usualMost, least ?? 0) };
}

/** @type {(decimal: Decimal, options: DigitOptions) => Shown} */
export function roundDigits(decimal, { counts, fraction, significant, rounding }) {
  let places = fraction?.most ?? 0;
  let leastSignificant;
  if (significant) {
    const isFiner = significant.most - decimal.point >= places;
    if (!fraction || isFiner === (rounding.roundingPriority === "morePrecision")) {
      places = significant.most - decimal.point;
      leastSignificant = significant.least;
    }
  }
  const rounded = round(decimal, places, rounding.roundingMode, rounding.roundingIncrement);
  const { digits, point } = rounded;
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const rest = point < 0 ? "0".repeat(-point) + digits : digits.slice(point);
  const least = leastSignificant === undefined ? (fraction?.least ?? 0) : leastSignificant - point;
  return {
    rounded,
    whole: whole.padStart(counts.minimumIntegerDigits, "0"),
    fraction: rest === "" && rounding.trailingZeroDisplay !== "auto" ? "" : rest.padEnd(least, "0"),
  };
}

/** @param {Shown} shown */
export function plainText({ whole, fraction }) {
  return fraction === "" ? whole : `${whole}.${fraction}`;
}
