// `Intl.Segmenter`.

import native from "../../native.js";
import { unavailable } from "../unavailable.js";
import { OptionReader, setTag } from "./options.js";
import { chooseLocale, supportedLocales } from "./tags.js";

/** The scripts whose words only a dictionary can find. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

export class Segmenter {
  #resolved;

  /** @param {unknown} [locales] @param {unknown} [given] */
  constructor(locales, given) {
    const options = new OptionReader("Intl.Segmenter", given);
    const granularity = options.choice("granularity", ["grapheme", "word", "sentence"]) ?? "grapheme";
    this.#resolved = { locale: chooseLocale(locales, false).base, granularity };
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) {
    return supportedLocales(locales, false);
  }

  /** @param {unknown} text */
  segment(text) {
    const { granularity } = this.#resolved;
    const input = `${text}`;
    if (granularity === "word" && UNSPACED.test(input)) {
      throw unavailable("Finding the words of a script without spaces", "it has no dictionary; use graphemes");
    }
    const ends = native.compute("intlSegments", { granularity }, input.toWellFormed());
    return new Segments(input, ends, granularity === "word");
  }

  resolvedOptions() {
    return { ...this.#resolved };
  }
}

setTag(Segmenter);

class Segments {
  #input;
  #ends;
  #areWords;

  /** @param {string} input @param {number[]} ends @param {boolean} areWords */
  constructor(input, ends, areWords) {
    this.#input = input;
    this.#ends = ends;
    this.#areWords = areWords;
  }

  /** @param {any} [position] */
  containing(position) {
    const index = Math.trunc(position) || 0;
    if (index < 0 || index >= this.#input.length) return undefined;
    return this.#at(this.#ends.findIndex((end) => end > index));
  }

  *[Symbol.iterator]() {
    for (let number = 0; number < this.#ends.length; number++) yield this.#at(number);
  }

  /** @param {number} number */
  #at(number) {
    const input = this.#input;
    const index = this.#ends[number - 1] ?? 0;
    const segment = input.slice(index, this.#ends[number]);
    if (!this.#areWords) return { segment, index, input };
    return { segment, index, input, isWordLike: /[\p{Alphabetic}\p{Nd}]|\p{Pc}{2}/u.test(segment) };
  }
}
