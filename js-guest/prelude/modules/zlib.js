// `zlib`. Only its streams load the module `stream`.

import { Buffer } from "../globals/buffer.js";
import { bytesOf } from "../internal/bytes.js";
import { checkInteger, expectType, wrongType } from "../internal/checks.js";
import { setImmediate } from "../internal/timer-globals.js";
import { BrotliCodec } from "../internal/zlib/brotli.js";
import { codes, constants } from "../internal/zlib/constants.js";
import { DeflateCodec } from "../internal/zlib/deflate.js";
import { ZlibBase } from "../internal/zlib/stream.js";
import { convertWhole, inputOf } from "../internal/zlib/whole.js";
import native from "../native.js";

/** @import { Options } from "../internal/zlib/options.js" */
/** @import { Codec } from "../internal/zlib/whole.js" */

/** @type {Record<string, (options: Options) => Codec>} */
const CODECS = {
  Deflate: (options) => new DeflateCodec("compress", "zlib", options),
  Inflate: (options) => new DeflateCodec("decompress", "zlib", options),
  Gzip: (options) => new DeflateCodec("compress", "gzip", options),
  Gunzip: (options) => new DeflateCodec("decompress", "gzip", options),
  DeflateRaw: (options) => new DeflateCodec("compress", "raw", options),
  InflateRaw: (options) => new DeflateCodec("decompress", "raw", options),
  Unzip: (options) => new DeflateCodec("decompress", "either", options),
  BrotliCompress: (options) => new BrotliCodec("compress", options),
  BrotliDecompress: (options) => new BrotliCodec("decompress", options),
};

/** @param {unknown} data */
function crc32(data, value = 0) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw wrongType("data", "of type string or an instance of Buffer, TypedArray, or DataView", data);
  }
  const bytes = bytesOf("data", typeof data === "string" ? Buffer.from(data) : data);
  return native.crc32(checkInteger("value", value, 0, 2 ** 32 - 1), bytes) >>> 0;
}

/**
 * The class, its factory, and the functions that convert a whole buffer.
 *
 * @param {string} name
 * @param {(options: Options) => Codec} makeCodec
 */
function formsOf(name, makeCodec) {
  /** @type {any} not a class, so that it can be called without `new`, or on an object that inherits from it */
  const Stream = /** @this {any} */ function (/** @type {Options | undefined} */ options) {
    if (!(this instanceof Stream)) return new Stream(options);
    ZlibBase.call(this, makeCodec(options ?? {}), options ?? {});
  };
  Object.defineProperty(Stream, "name", { value: name });
  Object.setPrototypeOf(Stream.prototype, ZlibBase.prototype);

  /** @type {(codec: Codec, input: Uint8Array, options?: Options) => unknown} */
  const convert = (codec, input, options) => {
    const { buffer, taken } = convertWhole(codec, input);
    return options?.info ? { buffer, engine: Object.assign(new Stream(options), { bytesWritten: taken }) } : buffer;
  };

  const verb = name.charAt(0).toLowerCase() + name.slice(1);
  return {
    [name]: Stream,
    [`create${name}`]: (/** @type {Options} */ options) => new Stream(options),
    /** @type {(buffer: unknown, options?: Options) => unknown} */
    [`${verb}Sync`]: (buffer, options) => convert(makeCodec(options ?? {}), inputOf(buffer), options),
    /** @type {(buffer: unknown, second: any, third: any) => void} */
    [verb]: (buffer, second, third) => {
      const [options, callback] = typeof second === "function" ? [undefined, second] : [second, third];
      const codec = makeCodec(options ?? {});
      expectType("callback", callback, "function");
      const input = inputOf(buffer ?? "");
      setImmediate(() => {
        let result;
        try {
          result = convert(codec, input, options);
        } catch (error) {
          return callback(error);
        }
        callback(null, result);
      });
    },
  };
}

const zlib = Object.assign({ crc32 }, ...Object.entries(CODECS).map(([name, make]) => formsOf(name, make)));

Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith("BROTLI")) Object.defineProperty(zlib, name, { value });
}

export default zlib;
