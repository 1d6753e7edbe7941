// Exact decimal numbers. A double is taken as the decimal that it prints as, so 1.005 rounds up, as in Node.

/** @typedef {{ digits: string, point: number, isNegative: boolean }} Decimal 0.digits × 10^point; zero has no digits */

/**
 * @param {number | bigint | string} value finite, and in decimal if it is a string
 * @returns {Decimal}
 */
export function decimalOf(value) {
  if (typeof value === "number" && value !== 0) {
    const text = Math.abs(value).toExponential();
    const end = text.indexOf("e");
    return {
      digits: text[0] + text.slice(2, Math.max(end, 2)),
      point: +text.slice(end + 1) + 1,
      isNegative: value < 0,
    };
  }
  const [, sign, whole = "", fraction = "", exponent = 0] = /(-?)\+?(\d*)\.?(\d*)(?:e(.+))?/i.exec(`${value}`) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  const point = digits === "" ? 1 : digits.length - fraction.length + Number(exponent);
  return { digits: trimZeros(digits), point, isNegative: sign === "-" || Object.is(value, -0) };
}

/** @type {(decimal: Decimal, places: number) => Decimal} */
export function shift(decimal, places) {
  if (places === 0 || decimal.digits === "") return decimal;
  return { digits: decimal.digits, point: decimal.point + places, isNegative: decimal.isNegative };
}

/**
 * Rounds to a multiple of `increment` in the last of `places` decimal places.
 *
 * @type {(decimal: Decimal, places: number, mode: string, increment: number) => Decimal}
 */
export function round(decimal, places, mode, increment) {
  const { digits, point, isNegative } = decimal;
  const count = point + places;
  if (digits === "" || (count >= digits.length && increment === 1)) return decimal;

  let kept = digits.slice(0, Math.max(count, 0)).padEnd(count, "0");
  const rest = count < 0 ? "01" : digits.slice(count);
  if (increment === 1 && mode === "halfExpand") {
    if (rest >= "5") kept = `${kept.length < 16 ? +kept + 1 : BigInt(kept) + 1n}`;
  } else {
    const step = BigInt(increment);
    const scale = 10n ** BigInt(rest.length);
    const steps = BigInt(kept) / step;
    const excess = (BigInt(kept) % step) * scale + BigInt(rest);
    const overHalf = excess * 2n - step * scale;
    const isDecided = mode.startsWith("half") && overHalf !== 0n;
    const goesUp = excess > 0n && (isDecided ? overHalf > 0n : breaksUp(mode, isNegative, steps % 2n === 1n));
    kept = `${(goesUp ? steps + 1n : steps) * step}`;
  }
  const rounded = trimZeros(kept);
  return { digits: rounded, point: rounded === "" ? 1 : kept.length - places, isNegative };
}

/** @type {(mode: string, isNegative: boolean, isOdd: boolean) => boolean} whether the mode goes away from zero */
function breaksUp(mode, isNegative, isOdd) {
  const direction = mode.replace("half", "").toLowerCase();
  return direction === "expand" || direction === (isNegative ? "floor" : "ceil") || (direction === "even" && isOdd);
}

/** @param {string} digits */
function trimZeros(digits) {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}
