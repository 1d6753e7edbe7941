// Takes each topic of a locale from CLDR, as a flat table. prelude/internal/locale/types.d.ts describes them.

import { main, pick, plurals, supplemental } from "./read.mjs";

const UNITS =
  "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour " +
  "inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian " +
  "milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit " +
  "terabyte week yard year";
const UNIT = `(?:${UNITS.replaceAll(" ", "|")})`;
const WIDTHS = ["abbreviated", "wide", "narrow"];
const ALL = /(.+)/;

const { likelySubtags } = supplemental("likelySubtags");
const { timeData } = supplemental("timeData");
const { dayPeriodRuleSet } = supplemental("dayPeriods");
const { calendarPreferenceData } = supplemental("calendarPreferenceData");

/** @param {Record<string, string> | undefined} patterns */
function byMagnitude(patterns) {
  if (patterns === undefined) return undefined;
  return Array.from({ length: 21 }, (_, zeros) => plurals(patterns, `1${"0".repeat(zeros)}`)).filter((it) => it.other);
}

/** @param {string} locale */
function numbers(locale) {
  const data = main("numbers", locale, "numbers").numbers;
  const systems = Object.entries(pick(data, /^symbols-numberSystem-(.+)/)).flatMap(([system, symbols]) => {
    const [decimal, percent, currency] = ["decimal", "percent", "currency"].map((style) => {
      return data[`${style}Formats-numberSystem-${system}`];
    });
    const entries = {
      symbols,
      decimal: decimal.standard,
      percent: percent.standard,
      currency: currency.standard,
      accounting: currency.accounting,
      currencyName: plurals(currency, "unitPattern"),
      short: byMagnitude(decimal.short?.decimalFormat),
      long: byMagnitude(decimal.long?.decimalFormat),
      shortCurrency: byMagnitude(currency.short?.standard),
    };
    return Object.entries(entries).map(([name, value]) => [`${system} ${name}`, value]);
  });
  const minimumGrouping = Number(data.minimumGroupingDigits);
  return { system: data.defaultNumberingSystem, minimumGrouping, ...Object.fromEntries(systems) };
}

/** @param {string} locale */
function currencies(locale) {
  const all = pick(main("numbers", locale, "currencies").numbers.currencies, ALL, (currency, code) => ({
    symbol: currency.symbol === code ? undefined : currency.symbol,
    narrow: currency["symbol-alt-narrow"],
    ...pick(currency, /^(pattern|decimal|group)$/),
  }));
  return pick(all, ALL, (currency) => (Object.values(currency).some(Boolean) ? currency : undefined));
}

/** @param {string} locale */
function currencyNames(locale) {
  return pick(main("numbers", locale, "currencies").numbers.currencies, ALL, (currency) => {
    const name = currency.displayName;
    const forms = plurals(currency, "displayName");
    return { name, ...forms, other: forms.other === name ? undefined : forms.other };
  });
}

/** @param {string} locale */
function units(locale) {
  const data = main("units", locale, "units").units;
  const entries = ["long", "short", "narrow"].flatMap((width) => {
    const patterns = pick(data[width], new RegExp(`^[a-z]+-(${UNIT}(?:-per-${UNIT})?)$`), (unit) => {
      return { ...plurals(unit, "unitPattern"), per: unit.perUnitPattern };
    });
    patterns.per = { other: data[width].per.compoundUnitPattern };
    return Object.entries(patterns).map(([unit, forms]) => [`${width} ${unit}`, forms]);
  });
  return Object.fromEntries(entries);
}

/** @param {string} locale */
function dates(locale) {
  const data = main("dates", locale, "ca-gregorian").dates.calendars.gregorian;
  const { fields } = main("dates", locale, "dateFields").dates;
  const language = locale.slice(0, 2);
  const region = (/-[A-Z\d]+$/.test(locale) ? locale : (likelySubtags[locale] ?? likelySubtags[language]))
    .split("-")
    .at(-1);
  /** @type {(source: any) => string[][]} */
  const names = (source) => WIDTHS.map((width) => Object.values(source[width]));
  /** @type {(source: any, prefix: string) => Record<string, string>} */
  const patterns = (source, prefix) => {
    const entries = Object.entries(pick(source, /^([a-zA-Z-]+)$/)).filter(([key]) => !key.includes("-count-"));
    return Object.fromEntries(entries.map(([key, value]) => [`${prefix} ${key}`, value._value ?? value]));
  };
  return {
    calendar: (calendarPreferenceData[region]?.[0] ?? "gregorian").replace("gregorian", "gregory"),
    hour: (timeData[`${language}-${region}`] ?? timeData[region] ?? timeData["001"])._preferred,
    G: [data.eras.eraAbbr, data.eras.eraNames, data.eras.eraNarrow].map((eras) => [eras[0], eras[1]]),
    M: names(data.months.format),
    L: names(data.months["stand-alone"]),
    E: names(data.days.format),
    c: names(data.days["stand-alone"]),
    periods: WIDTHS.map((width) => pick(data.dayPeriods.format[width], ALL)),
    periodRules: dayPeriodRuleSet[locale] ?? dayPeriodRuleSet[language],
    fieldNames: pick(fields, /^([a-z]+)$/, (field) => field.displayName),
    append: data.dateTimeFormats.appendItems,
    ...patterns(data.dateFormats, "date"),
    ...patterns(data.timeFormats, "time"),
    ...patterns(data["dateTimeFormats-atTime"].standard, "join"),
    ...patterns(data.dateTimeFormats.availableFormats, "skeleton"),
  };
}

/** @param {string} locale */
function zoneNames(locale) {
  const data = main("dates", locale, "timeZoneNames").dates.timeZoneNames;
  const kinds = (/** @type {any} */ names) => names && [names.standard, names.daylight, names.generic];
  /** @type {(level: any, path: string[]) => [string, unknown][]} */
  const flatten = (level, path) => {
    if (level.long || level.short) return [[path.join("/"), { long: kinds(level.long), short: kinds(level.short) }]];
    return Object.entries(level).flatMap(([name, next]) => {
      return typeof next === "object" ? flatten(next, [...path, name]) : [];
    });
  };
  return {
    ...pick(data, /^(hourFormat|gmtFormat|gmtZeroFormat)$/),
    ...Object.fromEntries([...flatten(data.zone, []), ...flatten(data.metazone, [])]),
  };
}

/** @param {string} locale */
function relativeTimes(locale) {
  const wanted = /^((?:year|quarter|month|week|day|hour|minute|second)(?:-short|-narrow)?)$/;
  return pick(main("dates", locale, "dateFields").dates.fields, wanted, (field) => ({
    named: pick(field, /^relative-type-(.+)/),
    future: plurals(field["relativeTime-type-future"], "relativeTimePattern"),
    past: plurals(field["relativeTime-type-past"], "relativeTimePattern"),
  }));
}

/** @param {string} locale */
function displayNames(locale) {
  const names = (/** @type {string} */ file) => main("localenames", locale, file)?.localeDisplayNames;
  const entries = ["languages", "scripts", "territories"].flatMap((file) => Object.entries(names(file)?.[file] ?? {}));
  const kept = entries.filter(([code]) => !/-alt-(?!short|stand-alone)|-menu-/.test(code));
  return { ...names("localeDisplayNames")?.localeDisplayPattern, ...Object.fromEntries(kept) };
}

export const TOPICS = { currencies, currencyNames, dates, displayNames, numbers, relativeTimes, units, zoneNames };
