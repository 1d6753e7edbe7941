// Writes a time by a pattern.

import { topic } from "../data.js";
import { resolveDateOptions } from "./resolve.js";
import { zoneName } from "./zone-name.js";

/** @import { Part, Topics } from "../types.js" */
/** @import { Field } from "./pattern.js" */
/** @import { Subject } from "./resolve.js" */
/** @typedef {(clock: Date, time: number) => string} Writer the UTC fields of `clock` are the local ones */

/** @type {Record<string, (clock: Date) => number>} */
const NUMBERS = {
  y: (clock) => (clock.getUTCFullYear() > 0 ? clock.getUTCFullYear() : 1 - clock.getUTCFullYear()),
  M: (clock) => clock.getUTCMonth() + 1,
  L: (clock) => clock.getUTCMonth() + 1,
  d: (clock) => clock.getUTCDate(),
  h: (clock) => clock.getUTCHours() % 12 || 12,
  H: (clock) => clock.getUTCHours(),
  k: (clock) => clock.getUTCHours() || 24,
  K: (clock) => clock.getUTCHours() % 12,
  m: (clock) => clock.getUTCMinutes(),
  s: (clock) => clock.getUTCSeconds(),
};

export class DateFormatter {
  #zone;
  #source;
  #write;
  /** @type {{ type: string, write: Writer }[]} */
  #pieces;

  /** @param {unknown} locales @param {unknown} given @param {Subject} subject */
  constructor(locales, given, subject) {
    const { resolved, pattern, zone, source, write } = resolveDateOptions(locales, given, subject);
    this.resolved = resolved;
    this.#zone = zone;
    this.#source = source;
    this.#write = write;
    const types = pattern.map((piece) => (typeof piece === "string" ? "literal" : piece.type));
    this.#pieces = pattern.map((piece) => {
      if (typeof piece === "string") return { type: "literal", write: () => piece };
      return { type: piece.type, write: this.#writer(piece, types) };
    });
  }

  /** @param {number} time */
  format(time) {
    const clock = this.#clock(time);
    let text = "";
    for (const { write } of this.#pieces) text += write(clock, time);
    // As in Node, where too many programs broke when CLDR narrowed the space before AM and PM.
    return text.replaceAll("\u202f", " ");
  }

  /** @type {(time: number) => Part[]} */
  parts(time) {
    const clock = this.#clock(time);
    return this.#pieces.map(({ type, write }) => ({ type, value: write(clock, time) }));
  }

  /** @param {number} time */
  #clock(time) {
    const clock = new Date(time + this.#zone.periodAt(time).offset * 1000);
    if (Number.isNaN(clock.getTime())) throw new RangeError("Invalid time value");
    return clock;
  }

  /** @type {(field: Field, types: string[]) => Writer} `types` are those of the whole pattern */
  #writer(field, types) {
    const { letter, length, type } = field;
    const data = topic("dates", this.#source);
    const write = this.#write;
    const width = Math.max(length - 3, 0);
    if (type === "era") return (clock) => data.G[width][clock.getUTCFullYear() > 0 ? 1 : 0];
    if (type === "month" && length > 2) return (clock) => data[letter][width][clock.getUTCMonth()];
    if (type === "weekday") return (clock) => data[letter][width][clock.getUTCDay()];
    if (type === "timeZoneName") return (_, time) => zoneName(this.#source, this.#zone, time, field, write);
    if (letter === "S") return (clock) => write(`${1000 + clock.getUTCMilliseconds()}`.slice(1, length + 1));
    if (type === "dayPeriod") {
      const names = data.periods[width];
      return (clock) => {
        const isOnTheHour =
          !(types.includes("minute") && clock.getUTCMinutes()) && !(types.includes("second") && clock.getUTCSeconds());
        const hour = clock.getUTCHours();
        return (letter === "B" && names[periodOf(data, hour, isOnTheHour)]) || names[hour < 12 ? "am" : "pm"];
      };
    }
    const number = NUMBERS[letter] ?? /** @type {(clock: Date) => number} */ (NUMBERS.y);
    if (length === 2) return (clock) => write(`${100 + (number(clock) % 100)}`.slice(1));
    return (clock) => write(`${number(clock)}`);
  }
}

/** @type {(data: Topics["dates"], hour: number, isOnTheHour: boolean) => string} such as "morning1" */
function periodOf({ periodRules = {} }, hour, isOnTheHour) {
  if (hour === 12 && isOnTheHour && periodRules.noon) return "noon";
  const period = Object.keys(periodRules).find((name) => {
    const from = Number.parseInt(periodRules[name]._from, 10);
    const before = Number.parseInt(periodRules[name]._before, 10);
    return from < before ? from <= hour && hour < before : from <= hour || hour < before;
  });
  return period ?? "";
}
