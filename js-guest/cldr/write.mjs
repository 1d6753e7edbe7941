// Cuts CLDR's data down to what `Intl` needs, as files of the guest's library: one for each language, and `common.js`.
//
//   node cldr/write.mjs FOLDER LICENCE_FILE
//
// A file holds each topic as JSON text, so that a program parses only those that it uses. A regional locale holds only
// the entries in which it differs from its parent, with null for one that it lacks.

import fs from "node:fs";
import path from "node:path";
import { ALL_LOCALES, COMMON } from "./common.mjs";
import { locate, read, supplemental } from "./read.mjs";
import { TOPICS } from "./topics.mjs";

const LANGUAGES =
  "ar bg bn ca cs da de el en es fi fr he hi hr hu id it ja ko ms nb nl no pl pt ro ru sk sv th tr uk vi zh".split(" ");
/** Every language comes in its usual script. These come too. */
const OTHER_SCRIPTS = /^zh-Han[st]/;

const [folder = "", licenceFile = ""] = process.argv.slice(2);
const { parentLocale } = supplemental("parentLocales").parentLocales;
const locales = read("cldr-core/availableLocales.json").availableLocales.full.filter((/** @type {string} */ locale) => {
  return LANGUAGES.includes(locale.slice(0, 2)) && (/^..(-[A-Z\d]+)?$/.test(locale) || OTHER_SCRIPTS.test(locale));
});

/** @param {string} locale */
function parentOf(locale) {
  const parent = parentLocale[locale] ?? locale.split("-").slice(0, -1).join("-");
  return locales.includes(parent) ? parent : undefined;
}

/** @type {Map<string, Record<string, unknown>>} */
const extracted = new Map();

/** @type {(locale: string, topic: keyof typeof TOPICS) => Record<string, unknown>} */
function entriesOf(locale, topic) {
  const entries = extracted.get(locale + topic) ?? TOPICS[topic](locale);
  extracted.set(locale + topic, entries);
  return entries;
}

/** @param {string} locale */
function differences(locale) {
  const parent = parentOf(locale);
  const topics = /** @type {(keyof typeof TOPICS)[]} */ (Object.keys(TOPICS)).flatMap((topic) => {
    const own = entriesOf(locale, topic);
    const inherited = parent ? entriesOf(parent, topic) : {};
    const keys = Object.keys({ ...own, ...inherited });
    const changed = keys.filter((key) => JSON.stringify(own[key]) !== JSON.stringify(inherited[key]));
    const entries = Object.fromEntries(changed.map((key) => [key, own[key] ?? null]));
    return changed.length > 0 ? [[topic, asBytes(entries)]] : [];
  });
  return { parent, ...Object.fromEntries(topics) };
}

/**
 * JSON in UTF-8, with a character for each byte. QuickJS would keep two bytes for each character of the text itself.
 *
 * @param {unknown} value
 */
function asBytes(value) {
  return Buffer.from(JSON.stringify(value)).toString("latin1");
}

/** @type {(name: string, value: unknown) => void} */
function write(name, value) {
  fs.writeFileSync(path.join(folder, `${name}.js`), `export default ${JSON.stringify(value)};\n`);
}

fs.mkdirSync(folder, { recursive: true });
for (const language of LANGUAGES) {
  const family = locales.filter((/** @type {string} */ locale) => locale.startsWith(language));
  write(language, Object.fromEntries(family.map((/** @type {string} */ locale) => [locale, differences(locale)])));
  extracted.clear();
}
const common = { ...COMMON, locales: { all: ` ${ALL_LOCALES.join(" ")} `, languages: LANGUAGES } };
write("common", Object.fromEntries(Object.entries(common).map(([topic, value]) => [topic, asBytes(value)])));

const { version, license } = read("cldr-core/package.json");
const licence = fs.readFileSync(locate("cldr-core/LICENSE"), "utf8").trim();
fs.appendFileSync(licenceFile, `\n${"-".repeat(80)}\n\nUnicode CLDR ${version} (${license})\n\n${licence}\n`);
