// Finds a locale's pattern for a set of fields, as "Matching Skeletons" in Unicode's TR35 describes.

import { combine, fieldsOf, LETTERS, parsePattern } from "./pattern.js";

/** @import { Topics } from "../types.js" */
/** @import { Field, Pattern } from "./pattern.js" */
/** @typedef {Map<string, Field>} Skeleton by type */
/** @typedef {{ skeleton: Skeleton, text: string, isListed: boolean }} Candidate */

const ORDER = Object.keys(LETTERS);
const TIME_TYPES = ORDER.slice(ORDER.indexOf("dayPeriod"));
const STYLES = ["full", "long", "medium", "short"];
const MISSING_FIELD = 0x1000;
/** @type {Record<string, number>} how far each letter is from the usual one of its type */
const LETTER_DISTANCES = { L: 16, c: 32, b: 16, B: 48, K: 16, H: 160, k: 176, O: 16, v: 32 };
/** @type {Record<string, string>} */
const APPEND_KEYS = { weekday: "Day-Of-Week", timeZoneName: "Timezone" };

/** @type {WeakMap<object, Candidate[]>} */
const candidatesByLocale = new WeakMap();

/** @param {Field} field */
function isNumeric({ type, length }) {
  if (type === "month") return length < 3;
  return type !== "era" && type !== "weekday" && type !== "dayPeriod" && type !== "timeZoneName";
}

/** @param {Field} field whose forms are put on a line, where like is near like */
function place(field) {
  const distance = LETTER_DISTANCES[field.letter] ?? 0;
  if (isNumeric(field)) return 0x100 + distance + field.length;
  return -0x100 - distance - (field.length === 5 ? 1 : Math.max(field.length, 3));
}

/** @type {(fields: Field[]) => Skeleton} */
function skeletonOf(fields) {
  const skeleton = new Map(fields.map((field) => [field.type, field]));
  const hour = skeleton.get("hour")?.letter;
  if (hour === "H" || hour === "k") skeleton.delete("dayPeriod");
  else if (hour && !skeleton.has("dayPeriod")) skeleton.set("dayPeriod", { letter: "a", length: 1, type: "dayPeriod" });
  if (skeleton.has("minute") && skeleton.has("fractionalSecond") && !skeleton.has("second")) {
    skeleton.set("second", { letter: "s", length: 1, type: "second" });
  }
  return skeleton;
}

/** @type {(fields: string, text: string, isListed: boolean) => Candidate} */
function candidateOf(fields, text, isListed) {
  return { skeleton: skeletonOf(fieldsOf(parsePattern(fields))), text, isListed };
}

/** @type {(candidate: Candidate, withPadding: boolean) => string} */
function keyOf({ skeleton }, withPadding) {
  const fields = [...skeleton.values()].map((it) => it.letter + (withPadding || !isNumeric(it) ? place(it) : ""));
  return fields.sort().join();
}

/** @type {(data: Topics["dates"]) => Candidate[]} single fields and the styles, unless a listed skeleton replaces one */
function listCandidates(data) {
  /** @type {Map<string, Candidate>} */
  const candidates = new Map();
  const shapes = new Set();
  for (const text of [..."GyMEdaHmsSv", ...STYLES.flatMap((style) => [data[`time ${style}`], data[`date ${style}`]])]) {
    const candidate = candidateOf(text, text, false);
    const shape = keyOf(candidate, false);
    if (!shapes.has(shape)) candidates.set(keyOf(candidate, true), candidate);
    shapes.add(shape);
  }
  for (const [name, text] of Object.entries(data)) {
    const candidate = name.startsWith("skeleton ") && text && candidateOf(name.slice("skeleton ".length), text, true);
    if (candidate) candidates.set(keyOf(candidate, true), candidate);
  }
  return [...candidates.values()];
}

/** @type {(data: Topics["dates"], wanted: Field[]) => Candidate} the nearest that has no other field */
function nearest(data, wanted) {
  const candidates = candidatesByLocale.get(data) ?? listCandidates(data);
  candidatesByLocale.set(data, candidates);
  let best = /** @type {Candidate} */ (candidates[0]);
  let least = Number.POSITIVE_INFINITY;
  for (const candidate of candidates) {
    let distance = 0;
    let shared = 0;
    for (const field of wanted) {
      const own = candidate.skeleton.get(field.type);
      if (own) shared++;
      // In a tie, the candidate that keeps the larger fields wins.
      distance += own ? Math.abs(place(own) - place(field)) : MISSING_FIELD - 2 ** (ORDER.indexOf(field.type) - 12);
    }
    if (shared < candidate.skeleton.size || distance >= least) continue;
    best = candidate;
    least = distance;
  }
  return best;
}

/** @type {(candidate: Candidate, wanted: Skeleton) => Pattern} its pattern, in the widths that are wanted */
function adjust({ skeleton, text, isListed }, wanted) {
  return parsePattern(text).map((field) => {
    const asked = typeof field === "string" ? undefined : wanted.get(field.type);
    if (typeof field === "string" || asked === undefined) return field;
    const { type } = field;
    const length = type === "weekday" ? Math.max(asked.length, 3) : asked.length;
    const listed = isListed ? skeleton.get(type) : undefined;
    const isLocalChoice = listed && (listed.length === length || isNumeric(listed) !== isNumeric(field));
    return {
      letter: ["year", "month", "weekday", "hour"].includes(type) ? field.letter : asked.letter,
      length: isLocalChoice || type === "minute" || type === "second" ? field.length : length,
      type,
    };
  });
}

/** @type {(data: Topics["dates"], wanted: Skeleton, fields: Field[], decimal: string) => Pattern} */
function appendFields(data, wanted, fields, decimal) {
  /** @type {Pattern} */
  let pattern = [];
  let missing = fields;
  while (missing.length > 0) {
    const fraction = missing.find(({ type }) => type === "fractionalSecond");
    if (fraction && wanted.has("second") && !missing.some(({ type }) => type === "second")) {
      pattern = pattern.flatMap((it) =>
        typeof it !== "string" && it.type === "second" ? [it, decimal, fraction] : [it],
      );
      missing = missing.filter((field) => field !== fraction);
      continue;
    }
    const best = nearest(data, missing);
    const type = ORDER.findLast((name) => best.skeleton.has(name)) ?? "";
    const template = data.append[APPEND_KEYS[type] ?? type.charAt(0).toUpperCase() + type.slice(1)] ?? "{0} ├{2}: {1}┤";
    const added = adjust(best, wanted);
    pattern = pattern.length === 0 ? added : combine(template, pattern, added, [data.fieldNames[type] ?? "F14"]);
    missing = missing.filter((field) => !best.skeleton.has(field.type));
  }
  return pattern;
}

/**
 * @param {Topics["dates"]} data
 * @param {Field[]} asked
 * @param {string} decimal the locale's separator, for a fraction of a second
 * @returns {Pattern}
 */
export function bestPattern(data, asked, decimal) {
  const wanted = skeletonOf(asked);
  const fields = [...wanted.values()];
  const best = nearest(data, fields);
  if (best.skeleton.size === wanted.size) return adjust(best, wanted);

  const [date = [], time = []] = [false, true].map((isTime) => {
    return appendFields(
      data,
      wanted,
      fields.filter(({ type }) => TIME_TYPES.includes(type) === isTime),
      decimal,
    );
  });
  if (date.length === 0 || time.length === 0) return [...date, ...time];
  const month = wanted.get("month")?.length;
  const style = month === 4 ? (wanted.has("weekday") ? "full" : "long") : month === 3 ? "medium" : "short";
  return combine(data[`join ${style}`], time, date);
}
