// `Response`: made by a script, or from the result of an HTTP tool.

import native from "../native.js";
import { Body, receive, share } from "./body.js";
import { Headers, lock } from "./headers.js";
import { describeClass } from "./interface.js";
import { parseUrl } from "./request.js";

/**
 * @typedef {{ status?: unknown, statusText?: unknown, headers?: unknown } | null} Init
 *
 * @typedef {object} HttpResult
 * @property {number} status
 * @property {string} statusText
 * @property {string} url
 * @property {Record<string, string>} headers
 * @property {Record<string, string>} [byteHeaders] those that are not UTF-8, with one character for each byte
 * @property {string} body
 * @property {"base64"} [encoding] present when the body is not text
 */

const WITHOUT_BODY = [204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];

/** @type {(result: HttpResult, request: { url: string, method: string }) => Response} */
export let responseTo;

export class Response extends Body {
  #head;

  static {
    responseTo = ({ status, statusText, url, headers, byteHeaders = {}, body, encoding }, request) => {
      // The host read the other values as UTF-8, and `Headers` has one character for each byte.
      const fields = Object.entries(headers).map(([name, text]) => [
        name,
        Object.hasOwn(byteHeaders, name) ? byteHeaders[name] : native.decodeLatin1(native.encodeUtf8(text)),
      ]);
      const redirected = url !== request.url.split("#", 1)[0];
      const response = Response.#locked(fields, { status, statusText, url, redirected, type: "basic" });
      if (request.method !== "HEAD" && !WITHOUT_BODY.includes(status)) {
        receive(response, encoding === "base64" ? Uint8Array.fromBase64(body) : body);
      }
      return response;
    };
  }

  /**
   * @param {unknown} [body]
   * @param {Init} [init]
   */
  constructor(body = null, init = null) {
    super(body, init?.headers);
    const status = Math.trunc(Number(init?.status ?? 200));
    if (!(status >= 200 && status <= 599)) {
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    }
    if (body !== null && WITHOUT_BODY.includes(status)) {
      throw new TypeError(`A response with status ${status} cannot have a body`);
    }
    const statusText = `${init?.statusText ?? ""}`;
    if (/[^\t -~\x80-\xFF]/.test(statusText)) throw new TypeError("Invalid statusText");
    this.#head = { status, statusText, url: "", redirected: false, type: "default" };
  }

  /**
   * @param {unknown} value
   * @param {Init} [init]
   */
  static json(value, init) {
    const text = JSON.stringify(value);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    const headers = new Headers(init?.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    if (!REDIRECTS.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return Response.#locked({ location: parseUrl(`${url}`) }, { status });
  }

  static error() {
    return Response.#locked([], { status: 0, type: "error" });
  }

  /**
   * @param {unknown} headers
   * @param {object} head
   */
  static #locked(headers, head) {
    const response = new Response(null, { headers });
    Object.assign(response.#head, head);
    lock(response.headers);
    return response;
  }

  get status() {
    return this.#head.status;
  }

  get statusText() {
    return this.#head.statusText;
  }

  get ok() {
    return this.status >= 200 && this.status < 300;
  }

  get url() {
    return this.#head.url;
  }

  get redirected() {
    return this.#head.redirected;
  }

  get type() {
    return this.#head.type;
  }

  clone() {
    const copy = new Response(null, { headers: this.headers });
    copy.#head = this.#head;
    if (this.type !== "default") lock(copy.headers);
    share(this, copy);
    return copy;
  }
}

describeClass(Response, ["status", "statusText", "headers", "body", "bodyUsed", "ok", "redirected", "type", "url"]);
