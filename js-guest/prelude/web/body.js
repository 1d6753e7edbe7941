// What a `Request` and a `Response` share: headers, and a body that can be read once. It is held whole
// unless it was given as a stream, or a program asks for one.

import { bytesOf, isBinary } from "../internal/bytes.js";
import { library } from "../internal/library.js";
import native from "../native.js";
import { Blob, contentOf, withoutBom } from "./blob.js";
import { FormData } from "./form-data.js";
import { Headers } from "./headers.js";
import { parameter, readMultipart, writeMultipart } from "./multipart.js";
import { URLSearchParams } from "./search-params.js";

/** @typedef {string | Uint8Array | null} Content bytes are shared and so never changed, and a string is its UTF-8 */

/** @type {() => typeof import("./body-streams.js")} */
const streams = () => library("web/body-streams.js");

/** @type {(body: Body, signal?: import("./abort.js").AbortSignal) => Content | Promise<Content>} */
export let take;

/** @type {(body: Body) => boolean} */
export let hasBody;

/**
 * Gives `to` the content of `from`, which is used up.
 *
 * @type {(from: Body, to: Body) => void}
 */
export let move;

/**
 * Gives `to` the content of `from`, which stays unread.
 *
 * @type {(from: Body, to: Body) => void}
 */
export let share;

/**
 * Gives `body` content that came from a server, whose text is in the charset that its headers name.
 *
 * @type {(body: Body, content: Content) => void}
 */
export let receive;

export class Body {
  /** @type {Headers} */
  #headers;
  /** @type {Content} */
  #content = null;
  #used = false;
  #charset = "utf-8";
  /** @type {any} once there is one, the content is read from it */
  #stream;

  static {
    take = (body, signal) => body.#take(signal);
    hasBody = (body) => body.#content !== null;
    move = (from, to) => {
      to.#content = from.#peek();
      if (from.#stream === undefined) from.#take();
      else to.#stream = streams().moved(from.#stream);
    };
    share = (from, to) => {
      to.#content = from.#peek();
      if (from.#stream !== undefined) [from.#stream, to.#stream] = from.#stream.tee();
      to.#charset = from.#charset;
    };
    receive = (body, content) => {
      body.#content = content;
      body.#charset = native.charsetName(parameter(body.#type(), "charset") ?? "") ?? "utf-8";
    };
  }

  /**
   * @param {unknown} source
   * @param {unknown} headers
   */
  constructor(source, headers) {
    this.#headers = new Headers(headers);
    if (source === undefined || source === null) return;
    if (Symbol.asyncIterator in Object(source)) {
      this.#stream = streams().streamFrom(source);
      this.#content = "";
      return;
    }
    const [content, type] = extract(source);
    this.#content = content;
    if (type && !this.#headers.has("content-type")) this.#headers.set("content-type", type);
  }

  get headers() {
    return this.#headers;
  }

  get body() {
    if (this.#content === null) return null;
    this.#stream ??= this.#used ? streams().spentStream() : streams().streamOf(this.#content);
    return this.#stream;
  }

  /** @returns {boolean} */
  get bodyUsed() {
    return this.#used || (this.#stream !== undefined && streams().isDisturbed(this.#stream));
  }

  async text() {
    return this.#decode(await this.#take());
  }

  async json() {
    return JSON.parse(this.#decode(await this.#take()));
  }

  async bytes() {
    return toBytes(await this.#take()).slice();
  }

  async arrayBuffer() {
    return toBytes(await this.#take()).slice().buffer;
  }

  async blob() {
    return new Blob([(await this.#take()) ?? ""], { type: this.#type().replaceAll("; ", ";") });
  }

  async formData() {
    const type = this.#type();
    const boundary = parameter(type, "boundary");
    if (/^multipart\/form-data\b/i.test(type) && boundary) return readMultipart(toBytes(await this.#take()), boundary);
    if (!/^application\/x-www-form-urlencoded\b/i.test(type)) {
      throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
    }
    const form = new FormData();
    for (const field of new URLSearchParams(this.#decode(await this.#take()))) form.append(...field);
    return form;
  }

  #type() {
    return this.#headers.get("content-type") ?? "";
  }

  #peek() {
    if (this.bodyUsed || this.#stream?.locked) throw new TypeError("Body is unusable: Body has already been read");
    return this.#content;
  }

  /** @param {import("./abort.js").AbortSignal} [signal] */
  #take(signal) {
    const content = this.#peek();
    this.#used = content !== null;
    // Lets go of what may be megabytes.
    if (this.#used) this.#content = "";
    return this.#stream === undefined ? content : streams().readWhole(this.#stream, signal);
  }

  /** @param {Content} content */
  #decode(content) {
    if (typeof content === "string" && (this.#charset === "utf-8" || content.startsWith("\uFEFF"))) {
      return withoutBom(content);
    }
    return native.charsetDecoder(this.#charset, false, false)(toBytes(content), true) ?? "";
  }
}

/**
 * @param {unknown} source
 * @returns {[content: Content, type?: string]}
 */
function extract(source) {
  if (isBinary(source)) return [bytesOf("body", source).slice()];
  if (source instanceof Blob) return [contentOf(source), source.type];
  if (source instanceof FormData) return writeMultipart(source);
  if (source instanceof URLSearchParams) return [`${source}`, "application/x-www-form-urlencoded;charset=UTF-8"];
  return [`${source}`.toWellFormed(), "text/plain;charset=UTF-8"];
}

/** @param {Content} content */
function toBytes(content) {
  return content instanceof Uint8Array ? content : native.encodeUtf8(content ?? "");
}
