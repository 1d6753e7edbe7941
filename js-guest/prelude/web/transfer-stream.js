// Streams in the `transfer` list of `structuredClone`.

import { ReadableStream, TransformStream, WritableStream } from "./streams.js";
import { structuredClone } from "./structured-clone.js";

/**
 * Locks `stream`, and gives one that stands for it. Each chunk is cloned on its way between the two.
 *
 * @param {any} stream
 * @returns {unknown}
 */
export function transferStream(stream) {
  if (stream instanceof TransformStream) {
    return Object.defineProperties(new TransformStream(), {
      readable: { value: transferStream(stream.readable) },
      writable: { value: transferStream(stream.writable) },
    });
  }
  if (!(stream instanceof ReadableStream || stream instanceof WritableStream)) {
    throw new TypeError("Only an ArrayBuffer or a stream can be transferred");
  }
  if (stream.locked) throw new DOMException("Cannot transfer a locked stream", "DataCloneError");
  const cloning = new TransformStream({
    /** @type {(chunk: unknown, controller: any) => void} */
    transform: (chunk, controller) => controller.enqueue(structuredClone(chunk)),
  });
  if (stream instanceof ReadableStream) return stream.pipeThrough(cloning);
  // A failure reaches the writer through the stream itself.
  cloning.readable.pipeTo(stream).catch(() => {});
  return cloning.writable;
}
