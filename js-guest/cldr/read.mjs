// Reads the files of CLDR's packages.

import fs from "node:fs";
import path from "node:path";

/** @param {string} file */
export function locate(file) {
  return path.join(import.meta.dirname, "../node_modules", file);
}

/** @type {(file: string) => any} */
export function read(file) {
  return JSON.parse(fs.readFileSync(locate(file), "utf8"));
}

/** @type {(name: string) => any} */
export function supplemental(name) {
  return read(`cldr-core/supplemental/${name}.json`).supplemental;
}

/** @type {(group: string, locale: string, name: string) => any} */
export function main(group, locale, name) {
  const file = `cldr-${group}-full/main/${locale}/${name}.json`;
  return fs.existsSync(locate(file)) ? read(file).main[locale] : undefined;
}

/**
 * The entries whose keys match, each under what the pattern's groups captured, and without the alternative forms.
 *
 * @param {Record<string, any> | undefined} source
 * @param {RegExp} pattern
 * @param {(value: any, key: string) => unknown} [convert]
 * @returns {Record<string, any>}
 */
export function pick(source, pattern, convert = (value) => value) {
  const entries = Object.entries(source ?? {}).flatMap(([key, value]) => {
    const name = key.includes("-alt-") ? undefined : pattern.exec(key)?.slice(1).join(" ");
    return name === undefined ? [] : [[name, convert(value, name)]];
  });
  return Object.fromEntries(entries);
}

/**
 * The texts for each plural category, less those that are the same as for "other".
 *
 * @param {Record<string, any> | undefined} source
 * @param {string} name
 */
export function plurals(source, name) {
  const forms = pick(source, new RegExp(`^${name}-count-(\\w+)$`));
  return pick(forms, /(.+)/, (text, form) => (form !== "other" && text === forms.other ? undefined : text));
}
