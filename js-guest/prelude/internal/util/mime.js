// `util.MIMEType` and `util.MIMEParams`, after the WHATWG's standard for MIME sniffing.

import { coded } from "../checks.js";

const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]/;
const NOT_VALUE = /[^\t -~\x80-\xff]/;
const PARAMETER = /;[ \t\r\n]*([^;=]*)(?:=(?:"((?:\\.|[^"\\])*\\?)[^;]*|([^;]*)))?/gs;

/** @param {string} text */
const trimEnd = (text) => text.replace(/[ \t\r\n]+$/, "");

/**
 * @param {string} part
 * @param {string} text
 * @param {string} [whole] what the error quotes
 */
function token(part, text, whole = text) {
  if (text === "" || NOT_TOKEN.test(text)) throw invalid(part, whole, text.search(NOT_TOKEN));
  return text;
}

/** @type {(part: string, text: string, index: number) => Error} */
function invalid(part, text, index) {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index < 0 ? "" : ` at ${index}`}`;
  return coded(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
}

export class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name);
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(name) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(name);
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    const key = token("parameter name", `${name}`);
    const text = `${value}`;
    if (NOT_VALUE.test(text)) throw invalid("parameter value", text, text.search(NOT_VALUE));
    this.#values.set(key, text);
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    /** @param {string} text */
    const quoted = (text) => (text === "" || NOT_TOKEN.test(text) ? `"${text.replace(/["\\]/g, "\\$&")}"` : text);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(";");
  }

  toJSON() {
    return this.toString();
  }
}

export class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const text = `${input}`;
    const [, type = "", subtype = "", rest = ""] = /^[ \t\r\n]*([^/]*)\/([^;]*)(.*)/s.exec(trimEnd(text)) ?? [];
    this.#type = token("type", type, text).toLowerCase();
    this.#subtype = token("subtype", trimEnd(subtype), text).toLowerCase();
    for (const [, written = "", quoted, bare = ""] of rest.matchAll(PARAMETER)) {
      const name = written.toLowerCase();
      const value = quoted?.replace(/\\(.)/gs, "$1") ?? (trimEnd(bare) || undefined);
      const isValid = name !== "" && value !== undefined && !NOT_TOKEN.test(written) && !NOT_VALUE.test(value);
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = token("type", `${value}`).toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = token("subtype", `${value}`).toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    return [this.essence, `${this.#params}`].filter(Boolean).join(";");
  }

  toJSON() {
    return this.toString();
  }
}
