// `Buffer`'s methods that read and write numbers, such as `readUInt32BE` and `writeIntLE`.

import { checkInteger, coded, outOfRange } from "../checks.js";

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
  /** @type {(this: Uint8Array, offset?: number, byteLength?: number) => number} */
  numberMethods[`read${type}`] = function (offset = 0, byteLength = undefined) {
    const width = fixedWidth ?? checkInteger("byteLength", byteLength, 1, 6, "and");
    checkOffset(this, offset, width);
    let value = 0;
    for (let i = 0; i < width; i++) value = value * 256 + (this[offset + (little ? width - 1 - i : i)] ?? 0);
    return signed && value >= 256 ** width / 2 ? value - 256 ** width : value;
  };

  /** @type {(this: Uint8Array, value: number, offset?: number, byteLength?: number) => number} */
  numberMethods[`write${type}`] = function (value, offset = 0, byteLength = undefined) {
    const width = fixedWidth ?? checkInteger("byteLength", byteLength, 1, 6, "and");
    const least = signed ? -(256 ** width) / 2 : 0;
    checkValue(value, least, least + 256 ** width - 1);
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
    if (range !== undefined) checkValue(value, ...range);
    view(this, offset)[`set${viewType}`](0, value, little);
    return offset + width;
  };
}

/**
 * @param {number | bigint} value
 * @param {number | bigint} least
 * @param {number | bigint} most
 */
function checkValue(value, least, most) {
  if (value < least || value > most) throw outOfRange("value", `>= ${least} and <= ${most}`, value);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number} width
 */
function checkOffset(bytes, offset, width) {
  if (bytes.length < width) {
    throw coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
  }
  return checkInteger("offset", offset, 0, bytes.length - width, "and");
}
