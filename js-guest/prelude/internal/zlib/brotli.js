// One stream of Brotli, in either direction. The worker keeps nothing between calls, so each starts from the first byte.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { coded, wrongType } from "../checks.js";
import { unavailable } from "../unavailable.js";
import { constants } from "./constants.js";
import { cutShort, tooLarge, zlibError } from "./errors.js";
import { commonSettings } from "./options.js";

/** @import { Options } from "./options.js" */

const { BROTLI_OPERATION_FLUSH: FLUSH, BROTLI_OPERATION_FINISH: FINISH, BROTLI_OPERATION_EMIT_METADATA } = constants;

export class BrotliCodec {
  #isCompressing;
  #encoding;
  #progress = noProgress();
  /** How much output is allowed. Only the functions that return it whole have a limit of their own. */
  limit = 2 ** 31 - 1;

  /**
   * @param {"compress" | "decompress"} direction
   * @param {Options} options
   */
  constructor(direction, options) {
    this.#isCompressing = direction === "compress";
    const params = checkParams(options.params ?? {});
    const { BROTLI_PARAM_LARGE_WINDOW, BROTLI_DECODER_PARAM_LARGE_WINDOW } = constants;
    if (params[this.#isCompressing ? BROTLI_PARAM_LARGE_WINDOW : BROTLI_DECODER_PARAM_LARGE_WINDOW]) {
      throw unavailable("Brotli's large window", "use a window of at most 24 bits");
    }
    if (options.dictionary !== undefined) throw unavailable("A dictionary for Brotli", "use deflate with a dictionary");
    this.#encoding = encodingOf(params);
    this.settings = { ...commonSettings(options, FINISH, BROTLI_OPERATION_EMIT_METADATA), fullFlush: FLUSH };
  }

  /**
   * As for `DeflateCodec`.
   *
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @param {number} flush
   * @returns {[taken: number, given: number]}
   */
  step(input, output, flush) {
    const progress = this.#progress;
    const taken = progress.hasEnded || progress.ready.length > 0 ? 0 : this.#take(input, flush);
    const piece = progress.ready.subarray(0, output.length);
    output.set(piece);
    progress.ready = progress.ready.subarray(piece.length);
    if (!progress.hasEnded && flush === FINISH && piece.length < output.length) throw cutShort();
    return [taken, piece.length];
  }

  reset() {
    this.#progress = noProgress();
  }

  close() {
    this.reset();
  }

  /**
   * @param {Uint8Array} input
   * @param {number} flush
   */
  #take(input, flush) {
    const progress = this.#progress;
    const before = progress.length;
    progress.pieces.push(new Uint8Array(input));
    progress.length += input.length;
    if (!this.#isDue(flush, input.length === 0)) return input.length;

    const answer = this.#compute(flush === FINISH);
    if (answer.outcome === "tooLarge") throw tooLarge(answer.limit);
    if (answer.outcome === "damaged") throw damaged(answer.errno);
    const bytes = answer.bytes ?? new Uint8Array();
    progress.ready = bytes.subarray(progress.made);
    progress.made = bytes.length;
    progress.computed = progress.length;
    if (answer.outcome !== "ended") return input.length;
    progress.hasEnded = true;
    return Math.max(answer.taken - before, 0);
  }

  /**
   * Decoding each time that the input has doubled keeps the total work linear.
   *
   * @param {number} flush
   * @param {boolean} isOnlyFlush
   */
  #isDue(flush, isOnlyFlush) {
    const { length, computed } = this.#progress;
    if (this.#isCompressing) return flush === FINISH || (flush === FLUSH && length > computed);
    return length > computed && (flush === FINISH || isOnlyFlush || length >= 2 * computed);
  }

  /** @param {boolean} isWhole */
  #compute(isWhole) {
    const { limit } = this;
    const { pieces, flushes, length } = this.#progress;
    const input = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    if (!this.#isCompressing) return native.compute("brotliDecompress", { limit }, input);
    if (!isWhole) flushes.push(length);
    return native.compute("brotliCompress", { ...this.#encoding, limit, flushes, isWhole }, input);
  }
}

function noProgress() {
  return {
    pieces: /** @type {Uint8Array[]} */ ([]),
    flushes: /** @type {number[]} */ ([]),
    length: 0,
    /** How much input the worker was last given, and how much output it made of that. */
    computed: 0,
    made: 0,
    /** The output that has not been handed on. */
    ready: new Uint8Array(),
    hasEnded: false,
  };
}

/** @param {object} params */
function checkParams(params) {
  /** @type {number[]} */
  const checked = [];
  for (const [name, value] of Object.entries(params)) {
    const key = Number(name);
    if (!(key >= 0 && key <= constants.BROTLI_PARAM_NDIRECT) || key in checked) {
      throw coded(RangeError, "ERR_BROTLI_INVALID_PARAM", `${name} is not a valid Brotli parameter`);
    }
    if (typeof value !== "number" && typeof value !== "boolean") {
      throw wrongType("options.params[key]", "of type number", value);
    }
    if (value !== -1) checked[key] = Number(value) >>> 0;
  }
  return checked;
}

/** @param {number[]} params by the numbers of the `BROTLI_PARAM_` constants */
function encodingOf([mode = 0, quality = 11, windowBits = 22, blockBits = 0, withoutContext = 0, sizeHint = 0]) {
  if (withoutContext > 1) throw coded(Error, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
  return { mode, quality, windowBits, blockBits, isWithoutContext: withoutContext === 1, sizeHint };
}

/** @param {number} errno */
function damaged(errno) {
  const prefix = "BROTLI_DECODER";
  const [name = ""] = Object.entries(constants).find(([key, value]) => key.startsWith(prefix) && value === errno) ?? [];
  return zlibError("Decompression failed", errno, `ERR_${name.slice(prefix.length)}`);
}
