// Compressing and decompressing all of the input at once.

import { Buffer } from "../../globals/buffer.js";
import { bytesOf, isBinary } from "../bytes.js";
import { wrongType } from "../checks.js";
import { tooLarge } from "./errors.js";

/** @typedef {import("./deflate.js").DeflateCodec | import("./brotli.js").BrotliCodec} Codec */

const FIRST_CHUNK = 16 << 10;
const LARGEST_CHUNK = 1 << 20;

/** @param {unknown} buffer */
export function inputOf(buffer) {
  if (typeof buffer === "string") return bytesOf("buffer", Buffer.from(buffer));
  if (isBinary(buffer)) return bytesOf("buffer", buffer);
  throw wrongType("buffer", "of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer", buffer);
}

/**
 * Closes the codec afterwards.
 *
 * @param {Codec} codec
 * @param {Uint8Array} input
 */
export function convertWhole(codec, input, flush = codec.settings.finishFlush) {
  const { limit } = codec.settings;
  if ("limit" in codec) codec.limit = limit;
  const chunks = [];
  let taken = 0;
  let length = 0;
  try {
    for (let size = FIRST_CHUNK; ; size = Math.min(size * 2, LARGEST_CHUNK)) {
      const chunk = new Uint8Array(size);
      const [used, given] = codec.step(input.subarray(taken), chunk, flush);
      taken += used;
      length += given;
      if (length > limit) throw tooLarge(limit);
      chunks.push(chunk.subarray(0, given));
      if (given < size) return { buffer: Buffer.concat(chunks), taken };
    }
  } finally {
    codec.close();
  }
}
