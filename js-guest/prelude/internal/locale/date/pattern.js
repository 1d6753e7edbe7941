// CLDR's date patterns, such as `d 'de' MMMM`, in which each run of a letter stands for a field.

/** @typedef {{ letter: string, length: number, type: string }} Field */
/** @typedef {(Field | string)[]} Pattern */

/** @type {Record<string, string>} the letters of each type of part, from the largest */
export const LETTERS = {
  era: "G",
  year: "y",
  month: "ML",
  weekday: "Ec",
  day: "d",
  dayPeriod: "abB",
  hour: "hHkK",
  minute: "m",
  second: "s",
  fractionalSecond: "S",
  timeZoneName: "zvO",
};

/** @type {Record<string, string>} */
const TYPES = Object.fromEntries(Object.entries(LETTERS).flatMap(([type, all]) => [...all].map((it) => [it, type])));

/** @type {(text: string) => Pattern} */
export function parsePattern(text) {
  return (text.match(/([a-zA-Z])\1*|(?:'[^']*'|[^a-zA-Z'])+/g) ?? []).map((token) => {
    const letter = token.charAt(0);
    if (/[a-zA-Z]/.test(letter)) return { letter, length: token.length, type: TYPES[letter] ?? letter };
    return token.replace(/'('?)/g, "$1");
  });
}

/** @type {(pattern: Pattern) => Field[]} */
export function fieldsOf(pattern) {
  return pattern.filter((piece) => typeof piece !== "string");
}

/** @type {(template: string, ...patterns: Pattern[]) => Pattern} with `{0}` and so on for the patterns */
export function combine(template, ...patterns) {
  const pieces = template
    .split(/\{(\d)\}/)
    .flatMap((it, index) => (index % 2 ? (patterns[+it] ?? []) : parsePattern(it)));
  /** @type {Pattern} */
  const merged = [];
  for (const piece of pieces) {
    merged.push(typeof piece === "string" && typeof merged.at(-1) === "string" ? merged.pop() + piece : piece);
  }
  return merged;
}
