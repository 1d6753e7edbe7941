// `toWeb` of Readable, Writable and Duplex.

import { Buffer } from "../../globals/buffer.js";
import { ReadableStream, WritableStream } from "../../web/streams.js";
import { expectObject, invalidValue, wrongType } from "../checks.js";
import { abortError } from "../events/aborting.js";
import { finished, Stream } from "./classes.js";

/**
 * To the web, a stream that closes early was aborted.
 *
 * @type {(stream: any, sides: object, callback: (error: unknown) => void) => void}
 */
function whenOver(stream, sides, callback) {
  // The listener for `error` stays, since the web stream has the failure now.
  finished(stream, sides, (/** @type {any} */ error) =>
    callback(error?.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError({ reason: error }) : error),
  );
}

/** @type {(stream: any, options?: any) => unknown} */
export function readable(stream, options = {}) {
  if (typeof stream?._readableState !== "object") throw wrongType("streamReadable", "an stream.Readable", stream);
  expectObject("options", options);
  const { type } = options;
  if (type !== undefined && type !== "bytes")
    throw invalidValue("options.type", type, "must be one of: 'bytes', undefined");
  if (!Stream.isReadable(stream)) {
    const spent = new ReadableStream({ type });
    spent.cancel();
    return spent;
  }

  let isCancelled = false;
  const source = {
    type,
    /** @param {any} controller */
    start(controller) {
      stream.pause();
      whenOver(stream, { writable: false }, (error) => {
        if (isCancelled) return;
        if (error) return controller.error(error);
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on("data", (/** @type {any} */ chunk) => {
        if (isCancelled) return;
        controller.enqueue(Buffer.isBuffer(chunk) && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    /** @param {unknown} reason */
    cancel(reason) {
      isCancelled = true;
      Stream.destroy(stream, reason);
    },
  };
  const size = type || stream.readableObjectMode ? undefined : (/** @type {any} */ chunk) => chunk.length;
  return new ReadableStream(source, options.strategy ?? { highWaterMark: stream.readableHighWaterMark, size });
}

/** @param {any} stream */
export function writable(stream) {
  if (typeof stream?.write !== "function" || typeof stream.on !== "function") {
    throw wrongType("streamWritable", "an stream.Writable", stream);
  }
  if (!Stream.isWritable(stream)) {
    const spent = new WritableStream();
    spent.close();
    return spent;
  }

  /** @type {PromiseWithResolvers<void> | undefined} the write or the close that waits */
  let pending;
  let isClosing = false;
  const wait = () => {
    pending = Promise.withResolvers();
    return pending.promise;
  };
  const sink = {
    /** @param {any} controller */
    start(controller) {
      stream.on("drain", () => isClosing || pending?.resolve());
      whenOver(stream, { readable: false }, (error) => {
        if (error) pending?.reject(error);
        else pending?.resolve();
        if (error || !isClosing) controller.error(error ?? abortError());
      });
    },
    /** @param {unknown} chunk */
    write(chunk) {
      const data = chunk instanceof ArrayBuffer && !stream.writableObjectMode ? new Uint8Array(chunk) : chunk;
      return stream.write(data) ? undefined : wait();
    },
    close() {
      isClosing = true;
      if (stream.writableEnded) return undefined;
      stream.end();
      return wait();
    },
    abort: (/** @type {unknown} */ reason) => Stream.destroy(stream, reason),
  };
  const size = (/** @type {any} */ chunk) =>
    stream.writableObjectMode ? 1 : (chunk?.byteLength ?? chunk?.length ?? 1);
  return new WritableStream(sink, { highWaterMark: stream.writableHighWaterMark, size });
}

/** @type {(stream: any, options?: any) => unknown} */
export function duplex(stream, options = {}) {
  if (typeof stream?._writableState !== "object" || typeof stream._readableState !== "object") {
    throw wrongType("duplex", "an stream.Duplex", stream);
  }
  expectObject("options", options);
  return { writable: writable(stream), readable: readable(stream, { type: options.readableType ?? options.type }) };
}
