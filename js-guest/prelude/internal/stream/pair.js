// `stream.duplexPair`: two streams, each of which reads what is written to the other.

import { queueTick } from "../queues.js";
import { Duplex } from "./classes.js";

class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #other = this;
  /** @type {(() => void) | undefined} lets the other side write again */
  #release;

  /** @param {object} [options] */
  static pair(options) {
    // @ts-expect-error: the package has no types
    const [first, second] = [new DuplexSide(options), new DuplexSide(options)];
    first.#other = second;
    second.#other = first;
    return [first, second];
  }

  _read() {
    const release = this.#release;
    this.#release = undefined;
    release?.();
  }

  /** @type {(chunk: any, encoding: string, callback: () => void) => void} */
  _write(chunk, encoding, callback) {
    if (chunk?.length === 0 && !this.writableObjectMode) return queueTick(callback);
    this.#other.#release = callback;
    this.#other.push(chunk, encoding);
  }

  /** @param {() => void} callback */
  _final(callback) {
    this.#other.once("end", callback);
    this.#other.push(null);
  }
}

/** @param {object} [options] */
export function duplexPair(options) {
  return DuplexSide.pair(options);
}
