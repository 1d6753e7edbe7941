// The work of `fs.ReadStream`.

import { Buffer } from "../../globals/buffer.js";
import { checkInteger, expectType, outOfRange } from "../checks.js";
import { start } from "../started.js";
import { finished, Readable } from "../stream/classes.js";
import { completeClass, describeFile, FILE, settle } from "./file-stream.js";
import { ReadStream } from "./streams.js";

/** @type {(stream: any, path: unknown, given: unknown) => void} */
export function initialize(stream, path, given) {
  const options = describeFile(stream, path, given, "r");
  const { end = Infinity } = options;
  expectType("options.fs.read", stream[FILE].fs.read, "function");
  if (end !== Infinity) checkInteger("end", end, 0, Number.MAX_SAFE_INTEGER);
  if (stream.start > end) throw outOfRange("start", `<= "end" (here: ${end})`, stream.start);
  Object.assign(stream, { end, bytesRead: 0 });
  Readable.call(stream, { ...options, highWaterMark: options.highWaterMark ?? 64 << 10 });
}

/** @type {(stream: any, size: number) => void} */
function readPiece(stream, size) {
  const piece = Buffer.allocUnsafe(size);
  stream[FILE].isBusy = true;
  /** @type {(error: unknown, count: number) => void} */
  const receive = (error, count) => {
    if (settle(stream, error)) return;
    if (error) return fail(stream, error);
    if (stream.pos !== undefined) stream.pos += count;
    stream.bytesRead += count;
    // A short piece is copied, so that it does not hold on to the whole buffer.
    if (count > 0) stream.push(count === size ? piece : Buffer.from(piece.subarray(0, count)));
    else stream.push(null);
  };
  stream[FILE].fs.read(stream.fd, piece, 0, size, stream.pos, receive);
}

/** @type {(stream: any, error: unknown) => void} */
function fail(stream, error) {
  if (stream.autoClose) return stream.destroy(error);
  Object.assign(stream._readableState, { errored: error, errorEmitted: true });
  stream.emit("error", error);
}

/**
 * Reading stdin would hold up the whole program until there is something to read.
 *
 * @type {(stream: any, size: number) => void}
 */
function readStdin(stream, size) {
  const wait = start("stdin", {});
  stream.once("close", wait.cancel);
  wait.result
    .finally(() => stream.off("close", wait.cancel))
    .then(() => stream.destroyed || readPiece(stream, size))
    .catch((error) => stream.destroy(error));
}

/** @type {ThisType<any>} */
const methods = {
  /** @param {number} wanted */
  _read(wanted) {
    const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) this.push(null);
    else if (this.fd === 0) readStdin(this, size);
    else readPiece(this, size);
  },

  /** @param {unknown} [callback] */
  close(callback) {
    if (typeof callback === "function") finished(this, callback);
    this.destroy();
  },
};

completeClass(ReadStream, Readable, methods);
