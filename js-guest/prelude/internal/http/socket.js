// What a request has for a socket. The host holds the connection, so this only times out and closes.

import { checkInteger } from "../checks.js";
import { builtIn } from "../modules/built-ins.js";
import { queueTick } from "../queues.js";
import { clearTimeout, setTimeout } from "../timer-globals.js";

export class Socket extends builtIn("events") {
  connecting = false;
  destroyed = false;
  readable = true;
  writable = true;
  timeout = 0;
  #onDestroy;
  /** @type {any} */
  #timer;
  #isAnswered = false;

  /** @param {(error: unknown) => void} onDestroy */
  constructor(onDestroy) {
    super();
    this.#onDestroy = onDestroy;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    this.timeout = checkTimeout("msecs", milliseconds);
    if (callback) this[milliseconds === 0 ? "off" : "once"]("timeout", callback);
    this.restartTimer();
    return this;
  }

  restartTimer() {
    clearTimeout(this.#timer);
    if (this.timeout === 0 || this.#isAnswered || this.destroyed) return;
    this.#timer = setTimeout(() => this.emit("timeout"), this.timeout).unref();
  }

  markAnswered() {
    this.#isAnswered = true;
    clearTimeout(this.#timer);
  }

  /** @param {unknown} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    Object.assign(this, { destroyed: true, readable: false, writable: false });
    clearTimeout(this.#timer);
    this.#onDestroy(error);
    queueTick(() => this.emit("close", Boolean(error)));
    return this;
  }

  end() {
    return this.destroy();
  }

  address() {
    return {};
  }
}

// These only tune a connection, which the host does for itself.
for (const name of ["setKeepAlive", "setNoDelay", "ref", "unref"]) {
  Socket.prototype[name] = function () {
    return this;
  };
}

/**
 * @param {string} name
 * @param {unknown} milliseconds
 */
export function checkTimeout(name, milliseconds) {
  const whole = typeof milliseconds === "number" ? Math.min(Math.ceil(milliseconds), 2 ** 31 - 1) : milliseconds;
  return checkInteger(name, whole, 0, 2 ** 31 - 1);
}
