// The work of `fs.WriteStream`.

import { Buffer } from "../../globals/buffer.js";
import { coded, expectType } from "../checks.js";
import { queueTick } from "../queues.js";
import { Writable } from "../stream/classes.js";
import { codes } from "../stream/errors.js";
import { completeClass, describeFile, FILE, settle } from "./file-stream.js";
import { WriteStream } from "./streams.js";

/** @typedef {(error?: unknown) => void} Callback */

/** How many writes in a row may take nothing. */
const MOST_RETRIES = 5;
/** Pieces that are smaller than this on average are joined, since each costs a request to the host. */
const SMALL_PIECE = 16 << 10;

/** @type {(stream: any, path: unknown, given: unknown) => void} */
export function initialize(stream, path, given) {
  const options = describeFile(stream, path, given, "w");
  const file = stream[FILE];
  const { write, writev, fsync } = file.fs;
  if (write || !writev) expectType("options.fs.write", write, "function");
  if (writev) expectType("options.fs.writev", writev, "function");
  else stream._writev = null;
  file.flush = options.flush ?? false;
  expectType("options.flush", file.flush, "boolean");
  if (file.flush) expectType("options.fs.fsync", fsync, "function");
  stream.bytesWritten = 0;
  Writable.call(stream, { ...options, decodeStrings: true });
  if (options.encoding) stream.setDefaultEncoding(options.encoding);
}

/**
 * Writes until all of the pieces are written.
 *
 * @type {(stream: any, pieces: Uint8Array[], asList: boolean, callback: Callback, retries?: number) => void}
 */
function writeAll(stream, pieces, asList, callback, retries = 0) {
  const { fs } = stream[FILE];
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  /** @type {(error: any, count?: number) => void} */
  const proceed = (error, count = 0) => {
    const failure = error?.code === "EAGAIN" ? undefined : error;
    if (stream.destroyed || failure) {
      stream[FILE].isBusy = false;
      const wasDestroyed = stream.destroyed;
      callback(failure || codes.ERR_STREAM_DESTROYED("write"));
      if (wasDestroyed) settle(stream, failure);
      return;
    }
    stream[FILE].isBusy = false;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (count >= size) callback();
    else if (count === 0 && retries >= MOST_RETRIES) callback(coded(Error, "ERR_SYSTEM_ERROR", "write failed"));
    else writeAll(stream, [Buffer.concat(pieces).subarray(count)], asList, callback, count === 0 ? retries + 1 : 0);
  };
  stream[FILE].isBusy = true;
  if (asList) fs.writev(stream.fd, pieces, stream.pos, proceed);
  else fs.write(stream.fd, pieces[0], 0, size, stream.pos, proceed);
}

/** @type {ThisType<any>} */
const methods = {
  /** @type {(chunk: Uint8Array, encoding: unknown, callback: Callback) => void} */
  _write(chunk, _encoding, callback) {
    writeAll(this, [chunk], !this[FILE].fs.write, callback);
  },

  /** @type {(writes: { chunk: Uint8Array }[], callback: Callback) => void} */
  _writev(writes, callback) {
    const pieces = writes.map(({ chunk }) => chunk);
    writeAll(
      this,
      this.writableLength < pieces.length * SMALL_PIECE ? [Buffer.concat(pieces)] : pieces,
      true,
      callback,
    );
  },

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback && this.closed) return queueTick(callback);
    if (callback) this.on("close", callback);
    if (!this.autoClose) this.on("finish", this.destroy);
    this.end();
  },

  destroySoon: Writable.prototype.end,
};

completeClass(WriteStream, Writable, methods);
