// The language's locale methods. Each loads its part of `Intl` when it is first called.

import { timeZone } from "../internal/environment.js";
import { library } from "../internal/library.js";

/** @typedef {(this: any, locales?: unknown, options?: unknown) => string} ToLocaleString */

const { getTime, toString: dateToString, toTimeString } = Date.prototype;

/** @type {typeof import("../internal/locale/collator.js").compareOnce | undefined} */
let compare;

/** @type {(subject: "date" | "time" | "both") => ToLocaleString} */
const dateMethod = (subject) =>
  function (locales, options) {
    const time = getTime.call(this);
    if (Number.isNaN(time)) return "Invalid Date";
    return library("internal/locale/date/format.js").formatOnce(time, subject, locales, options);
  };

/** @type {(unwrap: () => number | bigint) => ToLocaleString} */
const numberMethod = (unwrap) =>
  function (locales, options) {
    return library("internal/locale/number/format.js").formatOnce(unwrap.call(this), locales, options);
  };

/** @type {(method: "upper" | "lower") => ToLocaleString} */
const caseMethod = (method) =>
  function (locales) {
    if (this === undefined || this === null) throw new TypeError("String method called on null or undefined");
    const text = locales === undefined ? `${this}` : library("internal/locale/case.js")[method](`${this}`, locales);
    return method === "upper" ? text.toUpperCase() : text.toLowerCase();
  };

/** @type {(method: () => string) => (this: Date) => string} */
const withZoneName = (method) =>
  function () {
    const text = method.call(this);
    if (text === "Invalid Date") return text;
    if (timeZone() === undefined || timeZone() === "UTC") return `${text} (Coordinated Universal Time)`;
    return `${text} (${library("internal/locale/date/zone-name.js").localZoneName(getTime.call(this))})`;
  };

/** @type {ToLocaleString} QuickJS's own does not pass the arguments on */
function listMethod(locales, options) {
  return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
}

/** @type {(this: unknown, other: unknown, locales?: unknown, options?: unknown) => number} */
function localeCompare(other, locales, options) {
  if (this === undefined || this === null) {
    throw new TypeError("String.prototype.localeCompare called on null or undefined");
  }
  compare ??= /** @type {NonNullable<typeof compare>} */ (library("internal/locale/collator.js").compareOnce);
  return compare(`${this}`, `${other}`, locales, options);
}

export function installLocaleMethods() {
  /** @type {[object, string, Function][]} */
  const methods = [
    [Array.prototype, "toLocaleString", listMethod],
    [Object.getPrototypeOf(Uint8Array.prototype), "toLocaleString", listMethod],
    [BigInt.prototype, "toLocaleString", numberMethod(BigInt.prototype.valueOf)],
    [Number.prototype, "toLocaleString", numberMethod(Number.prototype.valueOf)],
    [Date.prototype, "toLocaleString", dateMethod("both")],
    [Date.prototype, "toLocaleDateString", dateMethod("date")],
    [Date.prototype, "toLocaleTimeString", dateMethod("time")],
    [Date.prototype, "toString", withZoneName(dateToString)],
    [Date.prototype, "toTimeString", withZoneName(toTimeString)],
    [String.prototype, "localeCompare", localeCompare],
    [String.prototype, "toLocaleLowerCase", caseMethod("lower")],
    [String.prototype, "toLocaleUpperCase", caseMethod("upper")],
  ];
  for (const [owner, name, value] of methods) {
    Object.defineProperty(value, "name", { value: name });
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}
