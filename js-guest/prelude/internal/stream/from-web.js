// `fromWeb` of Readable, Writable and Duplex.

import { ReadableStream, WritableStream } from "../../web/streams.js";
import { isEncoding } from "../buffer/encodings.js";
import { expectObject, expectType, invalidValue, wrongType } from "../checks.js";
import { queueTick } from "../queues.js";
import { Duplex, Readable, Stream, Writable } from "./classes.js";
import { codes } from "./errors.js";

/** @typedef {(error?: unknown) => void} Callback */

/**
 * Calls back in a tick, so that what a listener throws is an uncaught exception and not a rejection.
 *
 * @type {(promise: Promise<any>, succeed: (value: any) => void, fail: Callback) => void}
 */
function after(promise, succeed, fail) {
  promise.then(
    (value) => queueTick(() => succeed(value)),
    (error) => queueTick(() => fail(error)),
  );
}

/** @type {(Class: any, reader: any, writer: any, options: object) => unknown} */
function adapt(Class, reader, writer, options) {
  /** @type {Callback} */
  const fail = (error) => Stream.destroy(stream, error);
  const stream = new Class({
    ...options,
    read: () => after(reader.read(), ({ done, value }) => stream.push(done ? null : value), fail),
    /** @type {(chunk: unknown, encoding: unknown, callback: Callback) => void} */
    write: (chunk, _encoding, callback) => after(writer.write(chunk), () => callback(), callback),
    final: (/** @type {Callback} */ callback) => after(writer.close(), () => callback(), callback),
    /** @type {(error: unknown, callback: Callback) => void} */
    destroy(error, callback) {
      const ending = error ? writer?.abort(error) : writer?.close();
      after(Promise.allSettled([ending, reader?.cancel(error)]), () => callback(error), callback);
    },
  });
  reader?.closed.catch(fail);
  writer?.closed.then(() => stream.writableEnded || fail(codes.ERR_STREAM_PREMATURE_CLOSE()), fail);
  return stream;
}

/** @param {any} options */
function checkOptions(options = {}) {
  expectObject("options", options);
  const { allowHalfOpen = false, decodeStrings = true, objectMode = false, encoding, highWaterMark, signal } = options;
  if (encoding !== undefined && !isEncoding(encoding)) throw invalidValue("options.encoding", encoding);
  expectType("options.objectMode", objectMode, "boolean");
  expectType("options.decodeStrings", decodeStrings, "boolean");
  return { allowHalfOpen, decodeStrings, encoding, highWaterMark, objectMode, signal };
}

/** @type {(name: string, value: unknown, Class: Function) => void} */
function expectInstance(name, value, Class) {
  if (!(value instanceof Class)) throw wrongType(name, `an instance of ${Class.name}`, value);
}

/** @type {(source: any, options?: unknown) => unknown} */
export function readable(source, options) {
  expectInstance("readableStream", source, ReadableStream);
  const checked = checkOptions(options);
  return adapt(Readable, source.getReader(), undefined, checked);
}

/** @type {(sink: any, options?: unknown) => unknown} */
export function writable(sink, options) {
  expectInstance("writableStream", sink, WritableStream);
  const checked = checkOptions(options);
  return adapt(Writable, undefined, sink.getWriter(), checked);
}

/** @type {(pair?: any, options?: unknown) => unknown} */
export function duplex(pair = {}, options = {}) {
  expectObject("pair", pair);
  expectInstance("pair.readable", pair.readable, ReadableStream);
  expectInstance("pair.writable", pair.writable, WritableStream);
  const checked = checkOptions(options);
  return adapt(Duplex, pair.readable.getReader(), pair.writable.getWriter(), checked);
}
