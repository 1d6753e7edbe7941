// `FileHandle.readableWebStream`.

import { ReadableStream } from "../../web/streams.js";
import { coded, expectObject } from "../checks.js";
import { switchOf } from "./arguments.js";

const PIECE = 16 << 10;

/** @type {WeakSet<object>} */
const locked = new WeakSet();

/**
 * @param {any} handle
 * @param {any} options
 */
export function webStreamOf(handle, options = {}) {
  if (handle.fd === -1 || locked.has(handle)) {
    throw coded(
      Error,
      "ERR_INVALID_STATE",
      `Invalid state: The FileHandle is ${handle.fd === -1 ? "closed" : "locked"}`,
    );
  }
  expectObject("options", options);
  const autoClose = switchOf(options, "autoClose");
  const finish = () => (autoClose ? handle.close() : undefined);
  locked.add(handle);
  return new ReadableStream({
    type: "bytes",
    autoAllocateChunkSize: PIECE,
    /** @param {any} controller */
    async pull(controller) {
      const request = controller.byobRequest;
      const count = handle.fd === -1 ? 0 : (await handle.read(request.view, 0, request.view.length)).bytesRead;
      if (count === 0) {
        await finish();
        controller.close();
      }
      request.respond(count);
    },
    cancel: finish,
  });
}
