// The module `readline/promises`.

import { checkInteger, expectType, wrongType } from "../../internal/checks.js";
import { abortError } from "../../internal/events/aborting.js";
import { queueTick } from "../../internal/queues.js";
import { sequences } from "../../internal/readline/cursor.js";
import { ask, initialize, interfacePrototype } from "../../internal/readline/interface.js";

class Interface {
  /** @param {unknown[]} args */
  constructor(...args) {
    initialize(this, args);
  }

  /** @type {(query: string, options?: any) => Promise<string>} */
  question(query, options) {
    const signal = options?.signal;
    return new Promise((resolve, reject) => ask(this, query, signal, resolve, () => reject(abortError(signal))));
  }
}

Object.setPrototypeOf(Interface.prototype, interfacePrototype);

/** @type {(name: string, value: unknown) => number} */
const integer = (name, value) => checkInteger(name, value, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);

/** Movements of the cursor, which are written together. */
class Readline {
  #stream;
  #autoCommit;
  /** @type {string[]} */
  #pending = [];

  /**
   * @param {any} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options) {
    if (typeof stream?.write !== "function" || !stream.writable)
      throw wrongType("stream", "an instance of Writable", stream);
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    expectType("options.autoCommit", this.#autoCommit, "boolean");
  }

  /** @type {(x: unknown, y?: unknown) => this} */
  cursorTo(x, y) {
    return this.#add(sequences.cursorTo(integer("x", x), y === undefined || y === null ? y : integer("y", y)));
  }

  /** @type {(dx: unknown, dy: unknown) => this} */
  moveCursor(dx, dy) {
    return dx || dy ? this.#add(sequences.moveCursor(integer("dx", dx), integer("dy", dy))) : this;
  }

  /** @param {unknown} dir */
  clearLine(dir) {
    return this.#add(sequences.clearLine(checkInteger("dir", dir, -1, 1)));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    return new Promise((resolve) => this.#stream.write(this.#pending.splice(0).join(""), resolve));
  }

  rollback() {
    this.#pending = [];
    return this;
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (this.#autoCommit) queueTick(() => this.#stream.write(sequence));
    else this.#pending.push(sequence);
    return this;
  }
}

export default { createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args), Interface, Readline };
