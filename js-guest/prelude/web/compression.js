// `CompressionStream` and `DecompressionStream`.

import { bytesOf, isBinary } from "../internal/bytes.js";
import { coded, invalidValue, wrongType } from "../internal/checks.js";
import { library } from "../internal/library.js";
import { BrotliCodec } from "../internal/zlib/brotli.js";
import { DeflateCodec } from "../internal/zlib/deflate.js";
import native from "../native.js";
import { describeClass } from "./interface.js";

/** @type {Map<string, "zlib" | "raw" | "gzip">} */
const WRAPPERS = new Map([
  ["deflate", "zlib"],
  ["deflate-raw", "raw"],
  ["gzip", "gzip"],
]);

export class CompressionStream {
  #transform;

  /** @param {unknown} format */
  constructor(format) {
    this.#transform = transformFor("compress", `${format}`);
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }
}

export class DecompressionStream {
  #transform;

  /** @param {unknown} format */
  constructor(format) {
    this.#transform = transformFor("decompress", `${format}`);
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }
}

describeClass(CompressionStream, ["readable", "writable"]);
describeClass(DecompressionStream, ["readable", "writable"]);

/**
 * @param {"compress" | "decompress"} direction
 * @param {string} format
 */
function transformFor(direction, format) {
  const wrapper = WRAPPERS.get(format);
  if (wrapper === undefined && format !== "brotli") throw invalidValue("format", format);
  const codec = wrapper ? new DeflateCodec(direction, wrapper, {}) : new BrotliCodec(direction, {});
  const output = new Uint8Array(codec.settings.chunkSize);

  /** @typedef {{ enqueue(chunk: Uint8Array): void }} Controller */
  /** @type {(input: Uint8Array, flush: number, controller: Controller) => void} */
  const convert = (input, flush, controller) => {
    for (let rest = input; ; ) {
      const [taken, given] = codec.step(rest, output, flush);
      if (given > 0) controller.enqueue(output.slice(0, given));
      rest = rest.subarray(taken);
      if (given === output.length) continue;
      if (rest.length === 0) return;
      throw coded(
        TypeError,
        "ERR_TRAILING_JUNK_AFTER_STREAM_END",
        "Trailing junk found after the end of the compressed stream",
      );
    }
  };
  const { TransformStream } = library("web/streams.js");
  const transformer = {
    /** @type {(chunk: unknown, controller: Controller) => void} */
    transform: (chunk, controller) => convert(chunkBytes(chunk), 0, controller),
    /** @param {Controller} controller */
    flush(controller) {
      convert(new Uint8Array(), codec.settings.finishFlush, controller);
      codec.close();
    },
  };
  // With room on the readable side, a script can await its writes before it starts to read, as it can in Node.
  return new TransformStream(transformer, undefined, { highWaterMark: 1 << 16, size: byteLength });
}

/** @param {Uint8Array} chunk */
function byteLength(chunk) {
  return chunk.length;
}

/** @param {unknown} chunk */
function chunkBytes(chunk) {
  if (typeof chunk === "string") return native.encodeUtf8(chunk);
  if (isBinary(chunk)) return bytesOf("chunk", chunk);
  throw wrongType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);
}
