// What the streams of `zlib` share. Packages such as tar and pngjs use the members that start with `_`, as Node has them.

import { Buffer } from "../../globals/buffer.js";
import { bytesOf } from "../bytes.js";
import { coded } from "../checks.js";
import { extendTransformLazily } from "../lazy-transform.js";
import { builtIn } from "../modules/built-ins.js";
import { queueTick } from "../queues.js";
import { setImmediate } from "../timer-globals.js";
import { constants } from "./constants.js";
import { numberIn } from "./options.js";
import { convertWhole, inputOf } from "./whole.js";

/** @import { Codec } from "./whole.js" */
/** @typedef {(error?: unknown) => void} Callback */

const CODEC = Symbol("codec");
/** What to do when the reader wants more. */
const RESUME = Symbol("resume");

/** @type {WeakMap<object, number>} the empty chunks that stand for a flush, so that it waits its turn, with its kind */
const flushes = new WeakMap();
/** @type {WeakMap<object, () => void>} what is to be done after such a flush, before the next chunk */
const changes = new WeakMap();

/**
 * @this {any}
 * @param {Codec} codec
 * @param {object} options
 */
export function ZlibBase(codec, options) {
  const onlyBytes = { encoding: undefined, objectMode: false, writableObjectMode: false };
  builtIn("stream").Transform.call(this, { autoDestroy: true, ...options, ...onlyBytes });
  this[CODEC] = codec;
  this.bytesWritten = 0;
  this._handle = handleOf(codec);
  this._chunkSize = codec.settings.chunkSize;
  this._outBuffer = Buffer.alloc(this._chunkSize);
  this._outOffset = 0;
  this._defaultFlushFlag = codec.settings.flush;
  this._finishFlushFlag = codec.settings.finishFlush;
}

/** @type {ThisType<any> & Record<string, unknown>} */
const members = {
  get _closed() {
    return !this._handle;
  },

  get _level() {
    return this[CODEC]?.level;
  },

  get _strategy() {
    return this[CODEC]?.strategy;
  },

  get bytesRead() {
    return this.bytesWritten;
  },

  /**
   * @param {number | Callback} [kind]
   * @param {Callback} [callback]
   */
  flush(kind, callback) {
    const { fullFlush, lastFlush } = this[CODEC].settings;
    const done = typeof kind === "function" ? kind : callback;
    const marker = Buffer.alloc(0);
    flushes.set(marker, numberIn("kind", kind === done ? undefined : kind, 0, lastFlush) ?? fullFlush);
    if (!this.writableEnded) this.write(marker, done);
    else if (done && this.writableFinished) queueTick(done);
    else if (done) this.once("end", done);
  },

  /**
   * @param {number} level
   * @param {number} strategy
   * @param {Callback} [callback]
   */
  params(level, strategy, callback) {
    const codec = this[CODEC];
    const newLevel = numberIn("level", level, -1, 9) ?? codec.level;
    const newStrategy = numberIn("strategy", strategy, 0, 4) ?? codec.strategy;
    if (newLevel === codec.level && newStrategy === codec.strategy) return queueTick(() => callback?.());
    const marker = Buffer.alloc(0);
    flushes.set(marker, constants.Z_SYNC_FLUSH);
    changes.set(marker, () => codec.setParams?.(newLevel, newStrategy));
    this.write(marker, callback);
  },

  reset() {
    if (!this._handle) throw coded(Error, "ERR_INTERNAL_ASSERTION", "zlib binding closed");
    this[CODEC].reset();
  },

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) builtIn("stream").finished(this, callback);
    this.destroy();
  },

  /**
   * @param {Uint8Array} chunk
   * @param {string} _encoding
   * @param {Callback} callback
   */
  _transform(chunk, _encoding, callback) {
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    const flush = flushes.get(chunk) ?? (isLast ? this._finishFlushFlag : this._defaultFlushFlag);
    convertLater(this, bytesOf("chunk", chunk), flush, () => {
      changes.get(chunk)?.();
      callback();
    });
  },

  /** @param {Callback} callback */
  _flush(callback) {
    convertLater(this, new Uint8Array(), this._finishFlushFlag, callback);
  },

  /** @param {Callback} callback so that `finish` does not wait for the last of the output to be read */
  _final(callback) {
    callback();
  },

  /** @param {number} size */
  _read(size) {
    const resume = this[RESUME];
    this[RESUME] = undefined;
    if (resume) resume();
    else builtIn("stream").Transform.prototype._read.call(this, size);
  },

  /**
   * @param {unknown} error
   * @param {Callback} callback
   */
  _destroy(error, callback) {
    this._handle?.close();
    this._handle = null;
    callback(error);
  },

  /**
   * @param {unknown} chunk
   * @param {number} flush
   * @param {Callback} [callback]
   */
  _processChunk(chunk, flush, callback) {
    if (callback) return convertLater(this, inputOf(chunk), flush, callback);
    const codec = this[CODEC];
    // A caller keeps the stream open by replacing the handle's `close`.
    const borrowed = { settings: codec.settings, step: codec.step.bind(codec), close: () => this._handle?.close() };
    const { buffer, taken } = convertWhole(/** @type {Codec} */ (borrowed), inputOf(chunk), flush);
    this.bytesWritten = taken;
    return buffer;
  },
};

Object.defineProperties(ZlibBase.prototype, Object.getOwnPropertyDescriptors(members));
extendTransformLazily(ZlibBase);

/** @param {Codec} codec */
function handleOf(codec) {
  return {
    close: () => codec.close(),
    /** @type {(flush: number, ...spans: [Uint8Array, number, number, Uint8Array, number, number]) => number[]} */
    writeSync(flush, input, from, length, output, to, room) {
      const [taken, given] = codec.step(input.subarray(from, from + length), output.subarray(to, to + room), flush);
      return [length - taken, room - given];
    },
  };
}

/**
 * Pushes the output a chunk at a time, and no faster than it is read, since a little input can make a great deal.
 *
 * @param {any} stream
 * @param {Uint8Array} input
 * @param {number} flush
 * @param {Callback} callback
 */
function convertLater(stream, input, flush, callback) {
  const output = bytesOf("output", stream._outBuffer);
  let rest = input;
  const later = () => void setImmediate(convert);
  const convert = () => {
    if (stream.destroyed) return callback();
    let taken;
    let given;
    try {
      [taken, given] = stream[CODEC].step(rest, output, flush);
    } catch (error) {
      return stream.destroy(error);
    }
    rest = rest.subarray(taken);
    stream.bytesWritten += taken;
    const wantsMore = given === 0 || stream.push(Buffer.from(output.slice(0, given).buffer));
    if (stream.destroyed) return callback();
    if (given < output.length) {
      // Whatever is left follows the end of the compressed data.
      if (rest.length > 0) stream.push(null);
      callback();
    } else if (wantsMore) later();
    else stream[RESUME] = later;
  };
  later();
}
