// Bodies and blobs as streams, and streams as bodies.

import { Buffer } from "../globals/buffer.js";
import native from "../native.js";
import { isDisturbed, ReadableStream, TransformStream } from "./streams.js";

export { isDisturbed };

/**
 * A stream of one chunk, or of none if the content is empty.
 *
 * @param {string | Uint8Array} content it is left as it is
 */
export function streamOf(content) {
  return new ReadableStream({
    type: "bytes",
    /** @param {any} controller */
    pull(controller) {
      const bytes = typeof content === "string" ? native.encodeUtf8(content) : new Uint8Array(content);
      if (bytes.length > 0) controller.enqueue(bytes);
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
}

/** The stream of a body that was read whole. */
export function spentStream() {
  const stream = streamOf("");
  stream.getReader().cancel();
  return stream;
}

/** @param {any} source a ReadableStream, or an async iterable of bytes and strings */
export function streamFrom(source) {
  if (source.locked || source.readableDidRead || (source instanceof ReadableStream && isDisturbed(source))) {
    throw new TypeError("Response body object should not be disturbed or locked");
  }
  if (source instanceof ReadableStream) return source;
  const iterator = source[Symbol.asyncIterator]();
  const underlying = {
    /** @param {any} controller */
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(new Uint8Array(Buffer.from(value)));
    },
    cancel: () => iterator.return?.(),
  };
  return new ReadableStream(underlying, { highWaterMark: 0 });
}

/**
 * Uses `stream` up, and gives another with its chunks.
 *
 * @param {any} stream
 */
export function moved(stream) {
  return stream.pipeThrough(new TransformStream());
}

/**
 * @param {any} stream
 * @param {import("./abort.js").AbortSignal} [signal]
 */
export async function readWhole(stream, signal) {
  const reader = stream.getReader();
  const cancel = () => reader.cancel(signal?.reason).catch(() => {});
  signal?.addEventListener("abort", cancel);
  const chunks = [];
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      if (!(step.value instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
      chunks.push(step.value);
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
  signal?.throwIfAborted();
  const { buffer, byteOffset, length } = Buffer.concat(chunks);
  return new Uint8Array(buffer, byteOffset, length);
}
