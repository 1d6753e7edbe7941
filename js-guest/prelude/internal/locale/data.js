// CLDR's data, which js-guest/cldr/write.mjs puts in the library when the guest is built.

import { Buffer } from "../../globals/buffer.js";
import { library } from "../library.js";

/** @import { Common, Topics } from "./types.js" */

/** @type {Map<string, any>} */
const parsed = new Map();

/** @type {(name: string) => Record<string, any>} */
const file = (name) => library(`packages/cldr/${name}.js`).default;

/** @type {(bytes: string) => any} */
const parse = (bytes) => JSON.parse(Buffer.from(bytes, "latin1").toString());

/** @type {<Name extends keyof Common>(name: Name) => Common[Name]} */
export function common(name) {
  if (!parsed.has(name)) parsed.set(name, Object.setPrototypeOf(parse(file("common")[name]), null));
  return parsed.get(name);
}

/** @type {<Name extends keyof Topics>(name: Name, source: string) => Topics[Name]} */
export function topic(name, source) {
  const key = `${name} ${source}`;
  if (!parsed.has(key)) {
    const { parent, [name]: own = "{}" } = file(source.slice(0, 2))[source];
    parsed.set(key, parent ? { __proto__: null, ...topic(name, parent), ...parse(own) } : parse(own));
  }
  return parsed.get(key);
}

/** @param {string} locale whose language the guest has */
export function hasTopics(locale) {
  return locale in file(locale.slice(0, 2));
}
