// Stdin as a Readable. Waiting for it keeps the program alive, so it waits only while someone is reading.

import { Buffer } from "../../globals/buffer.js";
import { setTimeout } from "../../globals/timers.js";
import native from "../../native.js";
import { checked } from "../fs/errors.js";
import { queueTick } from "../queues.js";
import { start } from "../started.js";
import { Readable } from "../stream/classes.js";
import { unavailable } from "../unavailable.js";

const PIECE = 64 << 10;
/** Milliseconds between two looks at a stdin that must not keep the program alive. */
const POLL_INTERVAL = 20;

/** @param {any} stream */
export function becomeInput(stream) {
  let isWanted = false;
  let isReferenced = true;
  let isResting = false;
  /** @type {ReturnType<typeof start> | undefined} */
  let wait;

  function stopWaiting() {
    wait?.cancel(undefined);
    wait = undefined;
  }

  function update() {
    const isPaused = stream.readableFlowing === false && stream.listenerCount("readable") === 0;
    if (!isWanted || isPaused || isResting || stream.destroyed) return stopWaiting();
    if (wait !== undefined) return;
    const started = start("stdin", {});
    wait = started;
    started.result.then(
      // In a tick, so that what a listener throws is an uncaught exception and not a rejection.
      () => queueTick(() => wait === started && receive()),
      (error) => wait === started && stream.destroy(error),
    );
    if (!isReferenced) setTimeout(() => wait === started && rest(), 1).unref();
  }

  function rest() {
    isResting = true;
    stopWaiting();
    setTimeout(wake, POLL_INTERVAL).unref();
  }

  function wake() {
    isResting = false;
    update();
  }

  function receive() {
    wait = undefined;
    isWanted = false;
    const response = native.fileContent({ op: "read", file: 0, length: PIECE }, false);
    try {
      checked(response, "read");
    } catch (error) {
      return stream.destroy(error);
    }
    stream.push(response.content.byteLength === 0 ? null : Buffer.from(response.content));
  }

  class ReadStream extends Readable {
    _read() {
      isWanted = true;
      update();
    }

    /** @param {number} [size] */
    read(size) {
      if (isWanted && wait === undefined) update();
      return super.read(size);
    }

    /** @type {(error: unknown, callback: (error: unknown) => void) => void} */
    _destroy(error, callback) {
      stopWaiting();
      callback(error);
    }

    pause() {
      queueTick(update);
      return super.pause();
    }

    resume() {
      queueTick(update);
      return super.resume();
    }

    ref() {
      isReferenced = true;
      stopWaiting();
      wake();
      return this;
    }

    unref() {
      isReferenced = false;
      if (wait !== undefined) rest();
      return this;
    }
  }

  Object.setPrototypeOf(stream, ReadStream.prototype);
  Readable.call(stream);
  if (stream.isTTY) Object.assign(stream, { isRaw: false, setRawMode });
}

/**
 * @this {unknown}
 * @param {unknown} isRaw
 */
function setRawMode(isRaw) {
  if (isRaw) throw unavailable("Raw mode", "a terminal gives whole lines; read them with readline");
  return this;
}
