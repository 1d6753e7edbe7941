// The patterns of units, such as `{0} km/h`.

import { topic } from "../data.js";

export const UNITS = (
  "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour " +
  "inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian " +
  "milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit " +
  "terabyte week yard year"
).split(" ");

/** @param {string} unit */
export function isUnit(unit) {
  const simple = unit.split("-per-");
  return simple.length <= 2 && simple.every((name) => UNITS.includes(name));
}

/** @type {(source: string, unit: string, width: string, plural: string) => string} */
export function unitPattern(source, unit, width, plural) {
  const units = topic("units", source);
  /** @type {(name: string | undefined, form: string) => string} */
  const pattern = (name, form) => units[`${width} ${name}`]?.[form] ?? units[`${width} ${name}`]?.other ?? "";
  if (units[`${width} ${unit}`]) return pattern(unit, plural);

  const [above, below] = unit.split("-per-");
  const per =
    units[`${width} ${below}`]?.per ??
    pattern("per", "other").replace("{1}", pattern(below, "one").replace("{0}", "").trim());
  return per.replace("{0}", pattern(above, plural));
}
