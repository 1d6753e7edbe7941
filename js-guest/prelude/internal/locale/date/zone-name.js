// What a time zone is called in a locale.

import { unavailable } from "../../unavailable.js";
import { common, topic } from "../data.js";
import { localZone } from "./zone.js";

/** @import { Field } from "./pattern.js" */
/** @import { Zone } from "./zone.js" */

const [STANDARD, DAYLIGHT, GENERIC] = [0, 1, 2];
const HALF_YEAR = 184 * 86_400_000;

/** @type {(source: string, zone: Zone, time: number, width: string) => (string | undefined)[]} by kind */
function namesAt(source, zone, time, width) {
  const names = topic("zoneNames", source);
  const uses = zone.name === "UTC" ? [] : common("metazones")[zone.id];
  const metazone = uses?.find(({ from = 0, until = Infinity }) => from <= time && time < until)?.name ?? "";
  return [STANDARD, DAYLIGHT, GENERIC].map((kind) => {
    const name = names[zone.id]?.[width]?.[kind] ?? names[metazone]?.[width]?.[kind];
    return name === "∅∅∅" ? undefined : name;
  });
}

/** @type {(source: string, offset: number, isLong: boolean, write: (ascii: string) => string) => string} */
function offsetName(source, offset, isLong, write) {
  const { gmtFormat, hourFormat } = topic("zoneNames", source);
  const [, before, separator, after] = /(.*?)H+(.*)mm(.*)/.exec(hourFormat.split(";")[offset < 0 ? 1 : 0]) ?? [];
  const size = Math.abs(offset);
  const counts = [Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60];
  const shown = counts.slice(0, size % 60 ? 3 : isLong || size % 3600 ? 2 : 1);
  const text = shown.map((count, index) => `${count}`.padStart(isLong || index > 0 ? 2 : 1, "0")).join(separator);
  return gmtFormat.replace("{0}", before + write(text) + (shown.length > 1 ? after : ""));
}

/** @type {(source: string, zone: Zone, time: number, field: Field, write: (ascii: string) => string) => string} */
export function zoneName(source, zone, time, { letter, length }, write) {
  const isLong = length === 4;
  const names = letter === "O" ? [] : namesAt(source, zone, time, isLong ? "long" : "short");
  let name;
  if (letter === "v" && /^(?!Etc).+\//.test(zone.id)) {
    const changes = [-1, -0.5, 0, 0.5, 1].some((share) => zone.isDaylightAt(time + share * HALF_YEAR));
    name = (changes ? undefined : names[STANDARD]) ?? names[GENERIC];
    if (!name) throw unavailable(`The generic name of ${zone.id}`, "set timeZoneName to 'long' or 'short'");
  } else if (letter === "z" && names.some(Boolean)) {
    name = names[zone.isDaylightAt(time) ? DAYLIGHT : STANDARD];
  }
  return name ?? offsetName(source, zone.periodAt(time).offset, isLong, write);
}

/** @param {number} time for `Date`'s `toString`, which gives the name that the zone has today */
export function localZoneName(time) {
  const zone = localZone();
  const names = namesAt("en", zone, Number.MAX_VALUE, "long");
  const name = names.some(Boolean) ? names[zone.isDaylightAt(time) ? DAYLIGHT : STANDARD] : undefined;
  return name ?? offsetName("en", zone.periodAt(time).offset, true, (ascii) => ascii);
}
