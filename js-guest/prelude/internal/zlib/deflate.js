// One stream of the deflate format, in either direction and with any wrapper.

import native from "../../native.js";
import { bytesOf } from "../bytes.js";
import { constants } from "./constants.js";
import { cutShort, zlibError } from "./errors.js";
import { checkDictionary, commonSettings, numberIn } from "./options.js";

/** @import { Options } from "./options.js" */

const { Z_OK, Z_STREAM_END, Z_NEED_DICT, Z_BUF_ERROR, Z_FINISH, Z_FULL_FLUSH, Z_BLOCK } = constants;
const GZIP_FIRST_BYTE = 0x1f;

export class DeflateCodec {
  #isCompressing;
  #wrapper;
  #windowBits;
  #memLevel;
  #dictionary;
  /** @type {import("../../native.js").ZlibStream | undefined} made on first use, because it takes 300 KiB */
  #stream;
  /** @type {boolean | undefined} unknown until the first byte, if either wrapper will do */
  #isGzip;
  #hasEnded = false;

  /**
   * @param {"compress" | "decompress"} direction
   * @param {"zlib" | "gzip" | "raw" | "either"} wrapper
   * @param {Options} options
   */
  constructor(direction, wrapper, options) {
    this.#isCompressing = direction === "compress";
    this.#wrapper = wrapper;
    const goesByHeader = !this.#isCompressing && wrapper !== "raw";
    const windowBits = goesByHeader ? options.windowBits || undefined : options.windowBits;
    const leastBits = this.#isCompressing && wrapper === "gzip" ? 9 : 8;
    this.#windowBits = numberIn("options.windowBits", windowBits, leastBits, 15) ?? 15;
    this.level = numberIn("options.level", options.level, -1, 9) ?? -1;
    this.#memLevel = numberIn("options.memLevel", options.memLevel, 1, 9) ?? 8;
    this.strategy = numberIn("options.strategy", options.strategy, 0, 4) ?? 0;
    checkDictionary(options.dictionary);
    if (options.dictionary?.byteLength > 0) this.#dictionary = bytesOf("dictionary", options.dictionary).slice();
    this.settings = { ...commonSettings(options, Z_FINISH, Z_BLOCK), fullFlush: Z_FULL_FLUSH };
  }

  /**
   * Stops when `output` is full, when `input` is used up, or at bytes that follow the end.
   *
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @param {number} flush
   * @returns {[taken: number, given: number]}
   */
  step(input, output, flush) {
    if (input.length > 0) this.#isGzip ??= input[0] === GZIP_FIRST_BYTE && this.#wrapper !== "raw";
    let taken = 0;
    let given = 0;
    while (given < output.length) {
      if (this.#hasEnded) {
        // Another member may follow, and so may zeros for padding.
        if (this.#isCompressing || !this.#isGzip || !input[taken]) break;
        this.#restart();
      }
      this.#stream ??= this.#open();
      const result = this.#stream.step(input.subarray(taken), output.subarray(given), this.#isCompressing ? flush : 0);
      const [code] = result;
      taken += result[1];
      given += result[2];
      if (code === Z_STREAM_END) this.#hasEnded = true;
      else if (code === Z_NEED_DICT) this.#supplyDictionary();
      else if (code !== Z_OK && code !== Z_BUF_ERROR) throw zlibError(this.#stream.message() ?? "zlib error", code);
      else if (flush === Z_FINISH && given < output.length) throw cutShort();
      else break;
    }
    return [taken, given];
  }

  /**
   * What has been written must have been flushed. A stream that has begun keeps its strategy.
   *
   * @param {number} level
   * @param {number} strategy
   */
  setParams(level, strategy) {
    this.level = level;
    this.strategy = strategy;
    if (this.#isCompressing) this.#stream?.setLevel(level);
  }

  reset() {
    this.#restart();
    this.#isGzip = undefined;
  }

  close() {
    this.#stream?.close();
  }

  #restart() {
    this.#stream?.close();
    this.#stream = undefined;
    this.#hasEnded = false;
  }

  #open() {
    const bits = this.#isCompressing ? Math.max(this.#windowBits, 9) : this.#windowBits;
    const coded = { zlib: bits, gzip: bits + 16, raw: -bits, either: bits + 32 }[this.#wrapper];
    const stream = this.#isCompressing
      ? native.deflater(coded, this.level, this.#memLevel, this.strategy)
      : native.inflater(coded);
    const startsWithDictionary = this.#wrapper === "raw" || (this.#isCompressing && this.#wrapper === "zlib");
    if (this.#dictionary && startsWithDictionary) stream.setDictionary(this.#dictionary);
    return stream;
  }

  #supplyDictionary() {
    if (!this.#dictionary) throw zlibError("Missing dictionary", Z_NEED_DICT);
    if (!this.#stream?.setDictionary(this.#dictionary)) throw zlibError("Bad dictionary", Z_NEED_DICT);
  }
}
