// The Streams Standard, from web-streams-polyfill. This adds how Node prints the classes, and the hooks through which the
// module `stream` watches them. Only this file knows the package's underscored fields.

import * as streams from "web-streams-polyfill";
import { describeClass } from "./interface.js";

export const {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} = streams;

/** @type {WeakMap<object, { promise: Promise<void> }>} */
const endings = new WeakMap();

/**
 * Whether anything has read or cancelled it.
 *
 * @param {any} stream
 * @returns {boolean}
 */
export function isDisturbed(stream) {
  return stream._disturbed;
}

/**
 * Settles when the stream closes or fails, which the standard tells only the holder of its lock.
 *
 * @param {any} stream
 */
function watch(stream) {
  /** @type {PromiseWithResolvers<void>} */
  const { promise, resolve, reject } = Promise.withResolvers();
  let state = stream._state;
  /** @param {string} next */
  const change = (next) => {
    state = next;
    if (next === "closed") resolve();
    // The error is stored just after the state.
    else if (next === "errored") Promise.resolve().then(() => reject(stream._storedError));
  };
  Object.defineProperty(stream, "_state", { get: () => state, set: change });
  change(state);
  promise.catch(() => {});
  return { promise };
}

/** @type {(Class: Function, getters: Record<string, (stream: any) => unknown>) => void} */
function addHooks({ prototype }, getters) {
  for (const [name, get] of Object.entries(getters)) {
    Object.defineProperty(prototype, Symbol.for(`nodejs.${name}`), {
      get() {
        return get(this);
      },
    });
  }
}

/** @type {Record<string, (stream: any) => unknown>} */
const sharedHooks = {
  "stream.errored": (stream) => stream._state === "errored",
  "webstream.isClosedPromise": (stream) => endings.getOrInsertComputed(stream, watch),
  "webstream.controllerErrorFunction": (stream) => (/** @type {unknown} */ error) =>
    (stream._readableStreamController ?? stream._writableStreamController).error(error),
};

addHooks(ReadableStream, {
  ...sharedHooks,
  "stream.disturbed": isDisturbed,
  "stream.readable": (stream) => stream._state === "readable",
});
addHooks(WritableStream, { ...sharedHooks, "stream.writable": (stream) => stream._state === "writable" });

/** @type {Record<string, string[] | ((instance: any) => object)>} */
const SHOWN = {
  ByteLengthQueuingStrategy: ["highWaterMark"],
  CountQueuingStrategy: ["highWaterMark"],
  ReadableByteStreamController: [],
  ReadableStream: (stream) => ({
    locked: stream.locked,
    state: stream._state,
    supportsBYOB: stream._readableStreamController instanceof ReadableByteStreamController,
  }),
  ReadableStreamBYOBReader: (reader) => ({
    stream: reader._ownerReadableStream,
    readIntoRequests: reader._readIntoRequests.length,
    close: reader.closed,
  }),
  ReadableStreamBYOBRequest: (request) => ({
    view: request.view,
    controller: request._associatedReadableByteStreamController,
  }),
  ReadableStreamDefaultController: [],
  ReadableStreamDefaultReader: (reader) => ({
    stream: reader._ownerReadableStream,
    readRequests: reader._readRequests.length,
    close: reader.closed,
  }),
  TransformStream: ({ readable, writable, _backpressure }) => ({ readable, writable, backpressure: _backpressure }),
  TransformStreamDefaultController: (controller) => ({ stream: controller._controlledTransformStream }),
  WritableStream: (stream) => ({ locked: stream.locked, state: stream._state }),
  WritableStreamDefaultController: (controller) => ({ stream: controller._controlledWritableStream }),
  WritableStreamDefaultWriter: (writer) => ({
    stream: writer._ownerWritableStream,
    close: writer.closed,
    ready: writer.ready,
    desiredSize: writer._ownerWritableStream && writer.desiredSize,
  }),
};

for (const [name, shown] of Object.entries(SHOWN)) {
  const Class = Reflect.get(streams, name);
  // Bundling may have renamed it.
  Object.defineProperty(Class, "name", { value: name });
  describeClass(Class, shown);
}
