// Time zones: their canonical names, and their offsets, which the worker knows.

import native from "../../../native.js";
import { timeZone } from "../../environment.js";
import { common } from "../data.js";

/** @typedef {{ offset: number, from: number, until: number, isDaylight?: boolean }} Period all in seconds */

const MOST_PERIODS = 256;
const MOST_ZONES = 64;

/** @type {Map<string, Zone>} */
const zones = new Map();

export class Zone {
  /** @type {Period[]} */
  #periods = [];
  /** @type {Period | undefined} */
  #last;

  /**
   * @param {string} id as CLDR and the worker know it
   * @param {string | undefined} name as `resolvedOptions` gives it
   */
  constructor(id, name) {
    this.id = id;
    this.name = name;
    if (name === "UTC") this.#last = { offset: 0, from: -Infinity, until: Infinity, isDaylight: false };
  }

  /** @param {number} time in milliseconds */
  periodAt(time) {
    const at = Math.floor(time / 1000);
    if (this.#last && this.#last.from <= at && at < this.#last.until) return this.#last;
    this.#last = this.#periods.find(({ from, until }) => from <= at && at < until);
    if (this.#last === undefined) {
      const [offset, from, until] = native.compute("zonePeriod", { zone: this.id, at });
      this.#last = { offset, from: from ?? -Infinity, until: until ?? Infinity };
      if (this.#periods.push(this.#last) > MOST_PERIODS) this.#periods.shift();
    }
    return this.#last;
  }

  /** @param {number} time of a zone that has a name */
  isDaylightAt(time) {
    const period = this.periodAt(time);
    period.isDaylight ??= native.compute("intlIsDaylight", { zone: this.id, at: Math.floor(time / 1000) })[0];
    return period.isDaylight;
  }
}

/** @type {(id: string, name: string | undefined) => Zone} */
function shared(id, name) {
  const zone = zones.get(id) ?? new Zone(id, name);
  if (zones.size === MOST_ZONES) zones.clear();
  zones.set(id, zone);
  return zone;
}

/** @type {(given: string) => Zone | undefined} */
export function findZone(given) {
  const [, sign, hours, minutes = "00"] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(given) ?? [];
  if (sign !== undefined) {
    const offset = `${sign}${hours}:${minutes}`.replace("-00:00", "+00:00");
    return shared(offset, offset);
  }
  const id = given === "UTC" ? "Etc/UTC" : common("zones")[given.toLowerCase()];
  if (id === "Etc/UTC" || id === "Etc/GMT") return shared("Etc/UTC", "UTC");
  return id === undefined ? undefined : shared(id, id);
}

/** The zone that `Date` uses. It has no name if `TZ` is a POSIX rule. */
export function localZone() {
  const given = timeZone()?.replace(/^:/, "") ?? "UTC";
  const named = findZone(given);
  if (named) return named;
  try {
    native.compute("zonePeriod", { zone: given, at: 0 });
    return shared(given, undefined);
  } catch {
    return shared("Etc/UTC", "UTC");
  }
}
