// `URL`. The parser is native, and this class keeps the parts that it last returned.

import { coded } from "../internal/checks.js";
import { library } from "../internal/library.js";
import native from "../native.js";
import { describeClass, required, wellFormed } from "./interface.js";
import { attach, URLSearchParams } from "./search-params.js";

/** @import { UrlParts } from "../native.js" */

const SHOWN = "href origin protocol username password host hostname port pathname search searchParams hash";

export class URL {
  #parts;
  /** @type {URLSearchParams | undefined} */
  #params;
  /** The parts catch up when they are next read, so that adding many parameters does not parse the URL for each. */
  #paramsChanged = false;

  /** @param {...unknown} args a URL, and perhaps the base that it is relative to */
  constructor(...args) {
    this.#parts = parseOrThrow(args);
  }

  /** @param {...unknown} args */
  static canParse(...args) {
    return parse(args) !== undefined;
  }

  /** @param {...unknown} args */
  static parse(...args) {
    return URL.canParse(...args) ? new URL(...args) : null;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    return library("web/object-urls.js").createObjectURL(blob);
  }

  /** @param {...unknown} args a URL */
  static revokeObjectURL(...args) {
    library("web/object-urls.js").revokeObjectURL(required(args, "url")[0]);
  }

  toString() {
    return this.#current().href;
  }

  get href() {
    return this.#current().href;
  }

  set href(value) {
    this.#parts = parseOrThrow([value]);
    this.#refreshParams();
  }

  get origin() {
    return this.#parts.origin;
  }

  get protocol() {
    return this.#current().protocol;
  }

  set protocol(value) {
    this.#change("protocol", value);
  }

  get username() {
    return this.#current().username;
  }

  set username(value) {
    this.#change("username", value);
  }

  get password() {
    return this.#current().password;
  }

  set password(value) {
    this.#change("password", value);
  }

  get host() {
    return this.#current().host;
  }

  set host(value) {
    this.#change("host", value);
  }

  get hostname() {
    return this.#current().hostname;
  }

  set hostname(value) {
    this.#change("hostname", value);
  }

  get port() {
    return this.#current().port;
  }

  set port(value) {
    this.#change("port", value);
  }

  get pathname() {
    return this.#current().pathname;
  }

  set pathname(value) {
    this.#change("pathname", value);
  }

  get search() {
    return this.#current().search;
  }

  set search(value) {
    this.#change("search", value);
    this.#refreshParams();
  }

  get searchParams() {
    if (this.#params === undefined) {
      this.#params = new URLSearchParams();
      this.#refreshParams();
    }
    return this.#params;
  }

  get hash() {
    return this.#current().hash;
  }

  set hash(value) {
    this.#change("hash", value);
  }

  toJSON() {
    return this.#current().href;
  }

  /** @param {string} part @param {unknown} value */
  #change(part, value) {
    const text = wellFormed(value);
    this.#parts = withPart(this.#current(), part, text);
  }

  #current() {
    if (this.#paramsChanged) this.#parts = withPart(this.#parts, "search", `${this.#params}`);
    this.#paramsChanged = false;
    return this.#parts;
  }

  #refreshParams() {
    if (this.#params === undefined) return;
    this.#paramsChanged = false;
    attach(this.#params, this.#parts.search, () => {
      this.#paramsChanged = true;
    });
  }
}

describeClass(URL, SHOWN.split(" "));
for (const name of ["canParse", "parse", "createObjectURL", "revokeObjectURL"]) {
  Object.defineProperty(URL, name, { enumerable: true });
}

/** @param {unknown[]} args */
function parse(args) {
  const [input, base] = required(args, "url");
  return native.parseUrl(wellFormed(input), base === undefined ? undefined : wellFormed(base));
}

/** @param {unknown[]} args */
function parseOrThrow(args) {
  const parts = parse(args);
  if (parts !== undefined) return parts;
  const base = args[1] === undefined ? {} : { base: `${args[1]}` };
  throw Object.assign(coded(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: `${args[0]}` }, base);
}

/**
 * @param {UrlParts} parts
 * @param {string} part
 * @param {string} value
 */
function withPart(parts, part, value) {
  return native.changeUrl(parts.href, part, value) ?? parts;
}
