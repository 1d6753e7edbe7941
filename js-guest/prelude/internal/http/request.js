// `ClientRequest`. It collects its body, and then makes one call of an HTTP tool.

import { Buffer } from "../../globals/buffer.js";
import { coded } from "../checks.js";
import { builtIn } from "../modules/built-ins.js";
import { queueTick } from "../queues.js";
import { unavailable } from "../unavailable.js";
import { responseTo } from "./incoming.js";
import { checkPath, headerPairs, readArguments, targetOf } from "./options.js";
import { OutgoingMessage } from "./outgoing.js";
import { checkTimeout, Socket } from "./socket.js";
import { isRead, startRequest } from "./tools.js";

/** @typedef {(error?: unknown) => void} Callback */

export class ClientRequest extends OutgoingMessage {
  aborted = false;
  reusedSocket = false;
  /** @type {Socket | null} */
  socket = null;
  /** @type {import("./incoming.js").IncomingMessage | null} */
  res = null;
  #socket = new Socket((error) => this.destroy(error));
  #origin;
  /** @type {Uint8Array[]} */
  #chunks = [];
  #length = 0;
  #isSending = false;
  /** @type {ReturnType<typeof startRequest> | undefined} */
  #call;
  /** Made now, while the script's own frames are on the stack. */
  #failure = new Error("request failed");

  /** @param {...unknown} args */
  constructor(...args) {
    super();
    const [options, callback] = readArguments(args);
    const target = targetOf(options, options._defaultAgent ?? builtIn("http").globalAgent);
    this.agent = target.agent;
    this.method = target.method;
    this.path = target.path;
    this.host = target.host;
    this.protocol = target.protocol;
    this.#origin = `${target.protocol}//${target.authority}`;

    for (const [name, value] of headerPairs(options.headers)) {
      if (Array.isArray(options.headers)) this.appendHeader(name, value);
      else this.setHeader(name, value);
    }
    if (options.setHost !== false && !this.hasHeader("host")) this.setHeader("Host", target.authority);
    if (options.auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
    }

    if (callback) this.once("response", callback);
    this.#socket.on("timeout", () => this.emit("timeout"));
    const timeout = options.timeout ?? target.agent.options?.timeout;
    if (timeout !== undefined) this.setTimeout(checkTimeout("timeout", timeout));
    if (options.signal) this.#obey(options.signal);
    queueTick(() => this.#open());
  }

  get connection() {
    return this.socket;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    this.#socket.setTimeout(milliseconds);
    if (callback) this.once("timeout", callback);
    return this;
  }

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  }

  setNoDelay() {}

  setSocketKeepAlive() {}

  flushHeaders() {
    this.headersSent = true;
    if (isRead(this.method)) this.#send();
  }

  abort() {
    if (!this.aborted) queueTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  /**
   * @param {Uint8Array} chunk
   * @param {string} _encoding
   * @param {Callback} callback
   */
  _write(chunk, _encoding, callback) {
    this.headersSent = true;
    if (chunk.length === 0) return callback();
    if (isRead(this.method)) {
      this.destroy(unavailable(`A body for ${this.method}`, "use POST, or put the data in the query"));
    } else if (!this.#isSending) {
      this.#chunks.push(new Uint8Array(chunk));
      this.#length += chunk.length;
      this.#socket.restartTimer();
      // A server answers once it has this much, so some scripts never call `end`.
      if (this.#length === Number(this.getHeader("content-length"))) this.#send();
    } else {
      this.destroy(coded(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", "The body is longer than its Content-Length"));
    }
    callback();
  }

  /** @param {Callback} callback */
  _final(callback) {
    this.#send();
    queueTick(() => this.destroyed || callback());
  }

  /**
   * @param {unknown} error
   * @param {Callback} callback
   */
  _destroy(error, callback) {
    this.#call?.cancel(error);
    this.#chunks = [];
    this.#socket.destroy();
    if (this.res === null) {
      const isSilent = this.aborted && this.socket === null;
      return callback(error ?? (isSilent ? null : connectionReset("socket hang up")));
    }
    if (!this.res.readableEnded) this.res.destroy(connectionReset("aborted"));
    callback(error);
  }

  /** @param {any} signal */
  #obey(signal) {
    const abort = () => {
      const error = new Error("The operation was aborted", { cause: signal.reason });
      this.destroy(Object.assign(error, { code: "ABORT_ERR", name: "AbortError" }));
    };
    if (signal.aborted) return queueTick(abort);
    signal.addEventListener("abort", abort);
    this.once("close", () => signal.removeEventListener("abort", abort));
  }

  #open() {
    if (this.destroyed) return;
    this.socket = this.#socket;
    this.emit("socket", this.socket);
    if (/^100-continue$/i.test(`${this.getHeader("expect")}`)) this.emit("continue");
  }

  /** In a later tick, so that a request that is destroyed as soon as it is made is never sent. */
  #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    this.headersSent = true;
    queueTick(() => {
      if (this.destroyed) return;
      const body = isRead(this.method) ? undefined : Buffer.concat(this.#chunks.splice(0));
      this.#call = startRequest(this.method, this.#origin + checkPath(this.path), this.#joinedHeaders(), body);
      // Through a tick, so that what a listener throws is an uncaught exception and not a rejection.
      this.#call.result.then(
        (result) => queueTick(() => this.#respond(result)),
        (error) => this.destroy(error?.code ? this.#explain(error) : error),
      );
    });
  }

  #joinedHeaders() {
    /** @type {(pair: [string, unknown]) => [string, string]} */
    const join = ([name, value]) => [name, [value].flat().join(name === "cookie" ? "; " : ", ")];
    return Object.fromEntries(Object.entries(this.getHeaders()).map(join));
  }

  /** @param {Error & { code: string }} error */
  #explain({ message, code }) {
    if (this.destroyed) return undefined;
    this.#failure.stack = this.#failure.stack?.replace(this.#failure.message, () => message);
    this.#failure.message = message;
    return Object.assign(this.#failure, { code });
  }

  /** @param {string} result */
  #respond(result) {
    if (this.destroyed) return;
    this.#socket.markAnswered();
    const response = responseTo(JSON.parse(result), this);
    this.res = response;
    response.once("end", () => this.destroy());
    if (!this.emit("response", response)) response.resume();
  }
}

/** @param {string} message */
function connectionReset(message) {
  return coded(Error, "ECONNRESET", message);
}
