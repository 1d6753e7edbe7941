// `Buffer`'s methods that read and write numbers, such as `readUInt32BE` and `writeIntLE`.

import { outOfRange, wrongType } from "../checks.js";
import { outOfBounds } from "./ranges.js";

/** @type {Record<string, Function>} */
export const numberMethods = {};

for (const order of ["BE", "LE"]) {
  const little = order === "LE";
  for (const sign of ["Int", "UInt"]) {
    const signed = sign === "Int";
    defineInteger(`${sign}8`, 1, signed, little);
    defineInteger(`${sign}16${order}`, 2, signed, little);
    defineInteger(`${sign}32${order}`, 4, signed, little);
    defineInteger(`${sign}${order}`, undefined, signed, little);
  }
  defineViewed(`Float${order}`, "Float32", 4, little);
  defineViewed(`Double${order}`, "Float64", 8, little);
  defineViewed(`BigInt64${order}`, "BigInt64", 8, little, [-(2n ** 63n), 2n ** 63n - 1n]);
  defineViewed(`BigUInt64${order}`, "BigUint64", 8, little, [0n, 2n ** 64n - 1n]);
}

for (const [name, method] of Object.entries(numberMethods)) numberMethods[name.replace("UInt", "Uint")] = method;

/**
 * @param {string} type
 * @param {number | undefined} fixedWidth in bytes, unless the caller gives it
 * @param {boolean} signed
 * @param {boolean} little
 */
function defineInteger(type, fixedWidth, signed, little) {
  // A caller that gives the width must give the offset too.
  const usualOffset = /** @type {number} */ (fixedWidth && 0);

  /** @type {(this: Uint8Array, offset?: number, byteLength?: number) => number} */
  numberMethods[`read${type}`] = function (offset = usualOffset, byteLength = undefined) {
    const width = fixedWidth ?? checkIndex("byteLength", byteLength, 1, 6);
    checkOffset(this, offset, width);
    let value = 0;
    for (let i = 0; i < width; i++) value = value * 256 + (this[offset + (little ? width - 1 - i : i)] ?? 0);
    return signed && value >= 256 ** width / 2 ? value - 256 ** width : value;
  };

  /** @type {(this: Uint8Array, value: number, offset?: number, byteLength?: number) => number} */
  numberMethods[`write${type}`] = function (given, offset = usualOffset, byteLength = undefined) {
    const width = fixedWidth ?? checkIndex("byteLength", byteLength, 1, 6);
    const least = signed ? -(256 ** width) / 2 : 0;
    const value = +given;
    if (value < least || value > least + 256 ** width - 1) throw unfit(value, least, width);
    checkOffset(this, offset, width);
    for (let i = 0, rest = Math.trunc(value); i < width; i++, rest = Math.floor(rest / 256)) {
      this[offset + (little ? i : width - 1 - i)] = rest;
    }
    return offset + width;
  };
}

/**
 * @param {string} type
 * @param {"Float32" | "Float64" | "BigInt64" | "BigUint64"} viewType its name in `DataView`
 * @param {number} width
 * @param {boolean} little
 * @param {[bigint, bigint]} [range]
 */
function defineViewed(type, viewType, width, little, range) {
  /** @param {Uint8Array} bytes @param {number} offset */
  const view = (bytes, offset) => new DataView(bytes.buffer, bytes.byteOffset + checkOffset(bytes, offset, width));

  /** @type {(this: Uint8Array, offset?: number) => number | bigint} */
  numberMethods[`read${type}`] = function (offset = 0) {
    return view(this, offset)[`get${viewType}`](0, little);
  };

  /** @type {(this: Uint8Array, value: never, offset?: number) => number} */
  numberMethods[`write${type}`] = function (value, offset = 0) {
    if (range !== undefined && (value < range[0] || value > range[1])) throw unfit(value, range[0], width);
    if (range !== undefined && typeof value !== "bigint") throw wrongType("value", "of type bigint", value);
    view(this, offset)[`set${viewType}`](0, value, little);
    return offset + width;
  };
}

/** @type {(value: number | bigint, least: number | bigint, width: number) => Error} */
function unfit(value, least, width) {
  if (width <= 4) return outOfRange("value", `>= ${least} and <= ${Number(least) + 256 ** width - 1}`, value);
  const n = typeof least === "bigint" ? "n" : "";
  const limit = `2${n} ** ${width * 8 - Number(least < 0)}${n}`;
  return outOfRange("value", `>= ${least < 0 ? `-(${limit})` : `0${n}`} and < ${limit}`, value);
}

/** @type {(bytes: Uint8Array, offset: number, width: number) => number} */
function checkOffset(bytes, offset, width) {
  if (typeof offset === "number" && offset >>> 0 === offset && offset + width <= bytes.length) return offset;
  return checkIndex("offset", offset, 0, bytes.length - width);
}

/** @type {(name: string, value: unknown, least: number, most: number) => number} */
function checkIndex(name, value, least, most) {
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if (Math.floor(value) !== value) throw outOfRange(name, "an integer", value);
  if (most < 0) throw outOfBounds();
  if (value < least || value > most) throw outOfRange(name, `>= ${least} and <= ${most}`, value);
  return value;
}
