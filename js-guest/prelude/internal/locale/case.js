// The letters whose case depends on the language. Each function changes only those, and the usual mapping follows it.

import { unavailable } from "../unavailable.js";
import { canonicalLocales } from "./tags.js";

/** @type {(locales: unknown) => string | undefined} */
const languageOf = (locales) => canonicalLocales(locales)[0]?.split("-")[0];

/** @type {(text: string, locales: unknown) => string} */
export function upper(text, locales) {
  const language = languageOf(locales);
  if ((language === "el" && /\p{sc=Greek}/u.test(text)) || (language === "lt" && text.includes("\u0307"))) {
    throw unavailable(`Upper case in the locale '${language}'`, "use toUpperCase, which keeps the accents");
  }
  return language === "tr" || language === "az" ? text.replaceAll("i", "İ") : text;
}

/** @type {(text: string, locales: unknown) => string} */
export function lower(text, locales) {
  const language = languageOf(locales);
  if (language === "lt" && /[ÌÍĨ]|[IJĮ]\p{M}/u.test(text)) {
    throw unavailable("An accented I in Lithuanian lower case", "use toLowerCase, which adds no dot");
  }
  return language === "tr" || language === "az" ? text.replace(/İ|I\u0307/g, "i").replaceAll("I", "ı") : text;
}
