// Keeps the formatters that a `toLocaleString` or `localeCompare` last made, since a loop asks for the same each time.

/** @import { Options } from "./types.js" */

const MOST_KEPT = 12;

/**
 * @template T
 * @param {(locales: unknown, options: unknown) => T} make
 * @returns {(locales: unknown, options: any, context?: unknown) => T} `context` is whatever else `make` depends on
 */
export function keepRecent(make) {
  /** @type {{ locales: unknown, options: Options, size: number, context: unknown, made: T }[]} */
  const recent = [];
  return (given, options, context) => {
    const isShortList = Array.isArray(given) && given.length < 2;
    const locales = isShortList && (given.length === 0 || typeof given[0] === "string") ? given[0] : given;
    const isPlain = options === undefined || (options !== null && Object.getPrototypeOf(options) === Object.prototype);
    if (!isPlain || typeof locales === "object") return make(locales, options);

    for (let index = recent.length - 1; index >= 0; index--) {
      const entry = recent[index];
      if (entry === undefined || entry.locales !== locales || entry.context !== context) continue;
      if (countMatches(options, entry.options) === entry.size) return entry.made;
    }
    const made = make(locales, options);
    const copy = { ...options };
    if (recent.push({ locales, options: copy, size: countMatches(copy, copy), context, made }) > MOST_KEPT)
      recent.shift();
    return made;
  };
}

/** @type {(options: Options | undefined, kept: Options) => number} how many options are set, or NaN if one differs */
function countMatches(options, kept) {
  let count = 0;
  for (const name in options) {
    const value = options[name];
    if (value !== kept[name] || typeof value === "object") return Number.NaN;
    if (value !== undefined) count++;
  }
  return count;
}
