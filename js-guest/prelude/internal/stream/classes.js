// The classes of readable-stream, which are Node 18's, with what Node has changed up to version 22.

import "./errors.js";
import operators from "readable-stream/lib/internal/streams/operators";
import Stream from "readable-stream/lib/stream";
import { encodingNamed } from "../buffer/encodings.js";
import { abortError } from "../events/aborting.js";
import { queueTick } from "../queues.js";

export { Stream };
export const { Duplex, Readable, Transform, Writable, finished } = Stream;

const { write, end } = Writable.prototype;
const { pipeline: promisedPipeline } = Stream.promises;
const { pipe } = Readable.prototype;
const { _write: transform } = Transform.prototype;

/** @type {(callback: any) => unknown} success is `null`, where the package passes nothing */
const withNull = (callback) =>
  typeof callback === "function" ? (/** @type {unknown} */ error) => callback(error ?? null) : callback;

/** @type {ThisType<any>} */
const writing = {
  /** @type {(chunk: unknown, encoding?: unknown, callback?: unknown) => boolean} */
  write(chunk, encoding, callback) {
    const state = this._writableState;
    const { needDrain } = state;
    if (write.call(this, chunk, encoding && withNull(encoding), callback && withNull(callback))) return true;
    // A chunk that was written at once takes no room, however large it was.
    if (state.length > 0 || state.ending || state.errored || state.destroyed) return false;
    state.needDrain = needDrain;
    return true;
  },

  /** @type {(chunk?: unknown, encoding?: unknown, callback?: unknown) => unknown} */
  end(chunk, encoding, callback) {
    return end.call(this, withNull(chunk), withNull(encoding), withNull(callback));
  },

  destroy: Writable.prototype.destroy,
};

Object.assign(Writable.prototype, writing);
Object.assign(Duplex.prototype, writing);

Writable.prototype[Symbol.asyncDispose] = async function dispose() {
  const reason = this.destroyed || this.writableFinished ? null : abortError();
  if (!this.destroyed) this.destroy(reason);
  const error = await new Promise((resolve) => finished(this, resolve));
  if (error && error.name !== "AbortError") throw error;
};

/**
 * What the destination's `write` throws destroys it, and is not thrown at whatever pushed the chunk.
 *
 * @type {(this: any, destination: any, options?: object) => unknown}
 */
Readable.prototype.pipe = function pipeTo(destination, options) {
  const before = this.listenerCount("data");
  pipe.call(this, destination, options);
  const listener = this.rawListeners("data")[before];
  if (listener === undefined) return destination;
  /** @param {unknown} chunk */
  const guarded = (chunk) => {
    try {
      listener(chunk);
    } catch (error) {
      destination.destroy(error);
    }
  };
  if (typeof this._events.data === "function") this._events.data = guarded;
  else this._events.data[before] = guarded;
  guarded.listener = listener;
  return destination;
};

/**
 * One that has ended its own output lets that be seen before it takes more.
 *
 * @type {(this: any, chunk: unknown, encoding: unknown, callback: (error?: unknown) => void) => void}
 */
Transform.prototype._write = function _write(chunk, encoding, callback) {
  transform.call(this, chunk, encoding, (/** @type {unknown} */ error) =>
    !error && this._readableState.ended ? queueTick(callback) : callback(error),
  );
};

for (const { prototype } of [Readable.ReadableState, Writable.WritableState]) {
  Object.defineProperty(prototype, "defaultEncoding", {
    set(value) {
      if (value !== "utf8") encodingNamed(value);
      Object.defineProperty(this, "defaultEncoding", { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

/** @param {any[]} args */
Stream.promises.pipeline = async function pipeline(...args) {
  try {
    return await promisedPipeline(...args);
  } catch (/** @type {any} */ error) {
    // The package leaves out why it was aborted.
    const signal = args.at(-1)?.signal;
    throw signal?.aborted && error?.code === "ABORT_ERR" && !("cause" in error) ? abortError(signal) : error;
  }
};

Readable.prototype.compose = operators.streamReturningOperators.compose;
delete Readable.prototype.asIndexedPairs;
Stream._isUint8Array = ArrayBuffer.isView;
Stream._isArrayBufferView = ArrayBuffer.isView;
Stream.setDefaultHighWaterMark(false, 64 << 10);
