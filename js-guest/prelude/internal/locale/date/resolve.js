// Turns the options of `Intl.DateTimeFormat` into a pattern, and the pattern into what `resolvedOptions` gives.

import { unavailable } from "../../unavailable.js";
import { topic } from "../data.js";
import { numberingSystem } from "../number/system.js";
import { defined, OptionReader } from "../options.js";
import { chooseLocale, resolvedTag } from "../tags.js";
import { combine, fieldsOf, parsePattern } from "./pattern.js";
import { bestPattern } from "./skeleton.js";
import { findZone, localZone } from "./zone.js";

/** @import { Options, Topics } from "../types.js" */
/** @import { Pattern } from "./pattern.js" */
/** @typedef {"date" | "time" | "both" | "any"} Subject that of a `toLocale…String`, or "any" for the constructor */

/** @type {(letter: string) => Record<string, string>} */
const named = (letter) => ({ narrow: letter.repeat(5), long: letter.repeat(4), short: letter });
/** @type {(letter: string) => Record<string, string>} */
const numeric = (letter) => ({ "2-digit": letter.repeat(2), numeric: letter });

/** @type {Record<string, Record<string, string>>} the skeleton for each value of each option */
const COMPONENTS = {
  weekday: named("E"),
  era: { ...named("G"), short: "GGG" },
  year: numeric("y"),
  month: { ...named("M"), short: "MMM", ...numeric("M") },
  day: numeric("d"),
  dayPeriod: named("B"),
  hour: numeric("h"),
  minute: numeric("m"),
  second: numeric("s"),
  fractionalSecondDigits: { 1: "S", 2: "SS", 3: "SSS" },
  timeZoneName: {
    long: "zzzz",
    short: "z",
    longOffset: "OOOO",
    shortOffset: "O",
    longGeneric: "vvvv",
    shortGeneric: "v",
  },
};
/** @type {Record<string, string>} */
const HOUR_LETTERS = { h11: "K", h12: "h", h23: "H", h24: "k" };
const CYCLES = Object.keys(HOUR_LETTERS);
const STYLES = ["full", "long", "medium", "short"];
const CALLERS = {
  any: "Intl.DateTimeFormat",
  both: "Date.prototype.toLocaleString",
  date: "Date.prototype.toLocaleDateString",
  time: "Date.prototype.toLocaleTimeString",
};
const OTHER_CALENDARS = /^(buddhist|chinese|coptic|dangi|ethi|hebrew|indian|islamic|iso8601|japanese|persian|roc)/;

/** @param {unknown} locales @param {unknown} given @param {Subject} subject */
export function resolveDateOptions(locales, given, subject) {
  const chosen = chooseLocale(locales, true);
  const { source, keywords } = chosen;
  const data = topic("dates", source);
  const options = new OptionReader(CALLERS[subject], given);
  const calendars = [options.keyword("calendar"), keywords.ca, data.calendar];
  const calendar = calendars.find((name) => name === "gregory" || OTHER_CALENDARS.test(name));
  if (calendar !== "gregory") throw unavailable(`The calendar '${calendar}'`, "set calendar to 'gregory'");
  const system = numberingSystem(chosen, options.keyword("numberingSystem"));
  const hour12 = options.flag("hour12");
  const askedCycle = options.choice("hourCycle", CYCLES) ?? CYCLES.find((name) => name === keywords.hc);
  let cycle = askedCycle ?? (data.hour === "h" ? "h12" : "h23");
  if (hour12 !== undefined) cycle = hour12 ? "h12" : "h23";
  const zoneName = options.text("timeZone");
  const zone = zoneName === undefined ? localZone() : findZone(zoneName);
  if (zone === undefined) throw new RangeError(`Invalid time zone specified: ${zoneName}`);

  const components = readComponents(options);
  options.choice("formatMatcher", ["basic", "best fit"]);
  const dateStyle = options.choice("dateStyle", STYLES);
  const timeStyle = options.choice("timeStyle", STYLES);
  const hour = HOUR_LETTERS[cycle] ?? "h";
  /** @param {string} skeleton */
  const generate = (skeleton) => {
    const fields = fieldsOf(parsePattern(skeleton.replace(/[hHkK]/g, hour)));
    return bestPattern(data, fields, system.entry("symbols").decimal);
  };
  let pattern;
  if (dateStyle || timeStyle) {
    if (Object.keys(components).length > 0) throw new TypeError("Invalid option : option");
    if (subject === "date" && timeStyle) throw new TypeError("Invalid option : timeStyle");
    if (subject === "time" && dateStyle) throw new TypeError("Invalid option : dateStyle");
    pattern = stylePattern(data, dateStyle, timeStyle);
    if (fieldsOf(pattern).some(({ type, letter }) => type === "hour" && letter !== hour)) {
      const fields = fieldsOf(pattern).filter(({ type }) => type !== "dayPeriod");
      pattern = generate(fields.map(({ letter, length }) => letter.repeat(length)).join(""));
    }
  } else {
    pattern = generate(withDefaults(Object.values(components).join(""), subject));
  }
  // As in Node, an hour that is shown only by default keeps the letter of the locale's pattern.
  if (components.hour || timeStyle)
    pattern = pattern.map((it) => (typeof it !== "string" && it.type === "hour" ? { ...it, letter: hour } : it));

  const hasHour = fieldsOf(pattern).some(({ type }) => type === "hour");
  const resolved = defined({
    locale: resolvedTag(chosen, { ca: calendar, hc: cycle, nu: system.name }),
    calendar,
    numberingSystem: system.name,
    timeZone: zone.name,
    ...(hasHour ? { hourCycle: cycle, hour12: cycle === "h11" || cycle === "h12" } : {}),
    ...(dateStyle || timeStyle ? { dateStyle, timeStyle } : componentsOf(pattern)),
  });
  return { resolved, pattern, zone, source, write: system.write };
}

/** @param {OptionReader} options */
function readComponents(options) {
  const entries = Object.entries(COMPONENTS).map(([name, forms]) => {
    const value =
      name === "fractionalSecondDigits" ? options.count(name, 1, 3) : options.choice(name, Object.keys(forms));
    return [name, value && forms[value]];
  });
  return defined(Object.fromEntries(entries));
}

/** @type {(skeleton: string, subject: Subject) => string} */
function withDefaults(skeleton, subject) {
  const isEnough = (subject !== "time" && /[EyMd]/.test(skeleton)) || (subject !== "date" && /[BhmsS]/.test(skeleton));
  return isEnough ? skeleton : skeleton + { date: "yMd", any: "yMd", time: "hms", both: "yMdhms" }[subject];
}

/** @type {(data: Topics["dates"], dateStyle?: string, timeStyle?: string) => Pattern} */
function stylePattern(data, dateStyle, timeStyle) {
  const date = parsePattern(data[`date ${dateStyle}`] ?? "");
  const time = parsePattern(data[`time ${timeStyle}`] ?? "");
  return dateStyle && timeStyle ? combine(data[`join ${dateStyle}`], time, date) : [...date, ...time];
}

/** @type {(pattern: Pattern) => Options} */
function componentsOf(pattern) {
  const shown = fieldsOf(pattern).map(({ letter, length, type }) => {
    const usual = { month: "M", weekday: "E", hour: "h" }[type] ?? letter;
    return usual.repeat(length > 3 ? length : ({ E: 1, B: 1, G: 3 }[usual] ?? length));
  });
  const entries = Object.entries(COMPONENTS).map(([name, forms]) => {
    const value = Object.keys(forms).find((form) => shown.includes(forms[form] ?? ""));
    return [name, value && name === "fractionalSecondDigits" ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}
