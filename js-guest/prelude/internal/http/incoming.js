// `IncomingMessage`: a response that has arrived whole, as a readable stream.

import { Buffer } from "../../globals/buffer.js";
import { builtIn } from "../modules/built-ins.js";
import { bodyOf, headersOf } from "./tools.js";

const CHUNK = 64 << 10;
const WITHOUT_BODY = [204, 304];

/** @type {WeakMap<IncomingMessage, Uint8Array>} what is left of each body */
const unread = new WeakMap();

export class IncomingMessage extends builtIn("stream").Readable {
  httpVersion = "1.1";
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  complete = false;
  aborted = false;
  /** @type {Record<string, string>} */
  headers = {};
  /** @type {string[]} */
  rawHeaders = [];
  trailers = {};
  /** @type {string[]} */
  rawTrailers = [];
  url = "";
  method = null;
  /** @type {number | null} */
  statusCode = null;
  /** @type {string | null} */
  statusMessage = null;

  /** @param {any} [socket] */
  constructor(socket) {
    super();
    this.socket = socket;
  }

  get connection() {
    return this.socket;
  }

  get headersDistinct() {
    return Object.fromEntries(Object.entries(this.headers).map(([name, value]) => [name, [value]]));
  }

  /**
   * It has all arrived, so it cannot time out.
   *
   * @param {number} _milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(_milliseconds, callback) {
    if (callback) this.on("timeout", callback);
    return this;
  }

  _read() {
    const rest = unread.get(this);
    if (rest === undefined) return;
    if (rest.length > CHUNK) unread.set(this, rest.subarray(CHUNK));
    else unread.delete(this);
    this.complete = rest.length <= CHUNK;
    const isLast = this.complete;
    if (rest.length > 0) this.push(rest.subarray(0, CHUNK));
    if (isLast) this.push(null);
  }

  /**
   * @param {unknown} error
   * @param {(error: unknown) => void} callback
   */
  _destroy(error, callback) {
    unread.delete(this);
    if (!this.readableEnded) {
      this.aborted = true;
      this.emit("aborted");
      this.socket?.destroy(error);
    }
    callback(this.listenerCount("error") > 0 ? error : null);
  }
}

/**
 * @param {import("./tools.js").HttpResult} result
 * @param {{ method: string, socket: unknown }} request
 */
export function responseTo(result, request) {
  const response = new IncomingMessage(request.socket);
  const content = bodyOf(result);
  const body = typeof content === "string" ? Buffer.from(content) : Buffer.from(content.buffer);
  const headers = Object.fromEntries(headersOf(result));

  // The host has undone the framing and the codings, and may have redacted a secret. The headers describe what is left.
  delete headers["transfer-encoding"];
  delete headers["content-encoding"];
  if (request.method !== "HEAD" && !WITHOUT_BODY.includes(result.status)) headers["content-length"] = `${body.length}`;

  unread.set(response, body);
  return Object.assign(response, {
    headers,
    rawHeaders: Object.entries(headers).flat(),
    req: request,
    statusCode: result.status,
    statusMessage: result.statusText,
  });
}
