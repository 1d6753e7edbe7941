// The topics that are the same in every locale.

import { pick, read, supplemental } from "./read.mjs";

const listed = [
  ...read("cldr-core/availableLocales.json").availableLocales.full,
  ...read("cldr-core/defaultContent.json").defaultContent,
  "no-NO",
].filter((locale) => locale !== "und");

/** With `zh-TW` as well as `zh-Hant-TW`. */
export const ALL_LOCALES = [...new Set(listed.flatMap((locale) => [locale, locale.replace(/-[A-Z][a-z]{3}-/, "-")]))];

const { timezone } = supplemental("metaZones").metaZones.metazoneInfo;
const zoneAliases = Object.values(read("cldr-bcp47/bcp47/timezone.json").keyword.u.tz).flatMap((zone) => {
  return zone._alias && zone._alias !== "Etc/Unknown" ? [zone._alias.split(" ")] : [];
});

/** @param {string} zone */
function metazonesOf(zone) {
  /** @type {{ usesMetazone: Record<string, string> }[]} */
  const uses = zone.split("/").reduce((level, name) => level?.[name], timezone) ?? [];
  const time = (/** @type {string | undefined} */ text) => text && Date.parse(`${text.replace(" ", "T")}Z`);
  return uses.map(({ usesMetazone: use }) => ({ name: use._mzone, from: time(use._from), until: time(use._to) }));
}

const { weekData } = supplemental("weekData");

export const COMMON = {
  currencyDigits: pick(supplemental("currencyData").currencyData.fractions, /^(...)$/, (it) => Number(it._digits)),
  digits: pick(supplemental("numberingSystems").numberingSystems, /(.+)/, (system) => system._digits),
  metazones: Object.fromEntries(zoneAliases.map(([zone]) => [zone, metazonesOf(zone)])),
  weeks: pick(weekData, /^(firstDay|minDays|weekendStart|weekendEnd)$/),
  zones: Object.fromEntries(
    zoneAliases.flatMap((names) => names.map((/** @type {string} */ name) => [name.toLowerCase(), names[0]])),
  ),
};
