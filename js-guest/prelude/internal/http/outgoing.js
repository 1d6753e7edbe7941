// `OutgoingMessage`: a writable stream with headers.

import { coded, expectType, wrongType } from "../checks.js";
import { builtIn } from "../modules/built-ins.js";
import { unavailable } from "../unavailable.js";

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** @param {unknown} name */
export function validateHeaderName(name, label = "Header name") {
  if (typeof name === "string" && TOKEN.test(name)) return;
  throw coded(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${name}"]`);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw coded(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "${value}" for header "${name}"`);
  }
  if (/[^\t -~\x80-\xFF]/.test(`${value}`)) {
    throw coded(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
  }
}

export class OutgoingMessage extends builtIn("stream").Writable {
  /** @type {Map<string, { name: string, value: unknown }>} by name in lower case */
  #headers = new Map();
  headersSent = false;

  constructor() {
    super({ autoDestroy: false });
  }

  get finished() {
    return this.writableEnded;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setHeader(name, value) {
    this.#checkUnsent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#headers.set(name.toLowerCase(), { name, value });
    return this;
  }

  /** @param {Map<string, unknown>} headers or a `Headers` */
  setHeaders(headers) {
    if (typeof headers?.get !== "function") throw wrongType("headers", "an instance of Headers or Map", headers);
    for (const [name, value] of headers) this.setHeader(name, value);
    return this;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  appendHeader(name, value) {
    this.#checkUnsent("append");
    validateHeaderValue(name, value);
    return this.setHeader(name, this.hasHeader(name) ? [this.getHeader(name), value].flat() : value);
  }

  /** @param {string} name */
  getHeader(name) {
    return this.#headers.get(keyOf(name))?.value;
  }

  /** @param {string} name */
  hasHeader(name) {
    return this.#headers.has(keyOf(name));
  }

  /** @param {string} name */
  removeHeader(name) {
    this.#checkUnsent("remove");
    this.#headers.delete(keyOf(name));
  }

  /** @returns {Record<string, unknown>} */
  getHeaders() {
    return Object.setPrototypeOf(Object.fromEntries([...this.#headers].map(([key, { value }]) => [key, value])), null);
  }

  getHeaderNames() {
    return [...this.#headers.keys()];
  }

  getRawHeaderNames() {
    return [...this.#headers.values()].map(({ name }) => name);
  }

  addTrailers() {
    throw unavailable("addTrailers", "a request is sent whole; use setHeader");
  }

  /** @param {string} verb */
  #checkUnsent(verb) {
    if (!this.headersSent) return;
    throw coded(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);
  }
}

/** @param {string} name */
function keyOf(name) {
  expectType("name", name, "string");
  return name.toLowerCase();
}
