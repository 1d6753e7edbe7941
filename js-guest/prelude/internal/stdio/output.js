// Stdout and stderr as Writables. A write never waits.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { Writable } from "../stream/classes.js";

class SyncWriteStream extends Writable {
  /** @type {(chunk: string | Uint8Array, encoding: string, callback: () => void) => void} */
  _write(chunk, encoding, callback) {
    const data = typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk;
    (this.fd === 2 ? native.stderr : native.stdout)(data);
    callback();
  }

  /**
   * As in Node, it cannot be closed for good.
   *
   * @type {(error: unknown, callback: (error: unknown) => void) => void}
   */
  _destroy(error, callback) {
    callback(error);
    this._undestroy();
  }

  destroySoon() {
    return this.destroy();
  }
}

/** @param {object} stream */
export function becomeOutput(stream) {
  Object.setPrototypeOf(stream, SyncWriteStream.prototype);
  Writable.call(stream, { decodeStrings: false });
  Object.assign(stream, { readable: false, _isStdio: true });
}
