// The legacy `url.parse` and its kin: unenv's, with Node's errors and with domains mapped as `URL` maps them.

import legacy from "unenv/node/url";
import punycode from "../../modules/punycode.js";
import { URL } from "../../web/url.js";
import { coded, expectType, wrongType } from "../checks.js";
import { domainToASCII, domainToUnicode } from "./domains.js";

const FIELDS = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");

/** It is no class, since old code inherits from it by calling it. @this {any} */
export function Url() {
  for (const field of FIELDS) this[field] = null;
}
Url.prototype = /** @type {any} */ (Object.assign(legacy.Url.prototype, { constructor: Url }));

const parseLoosely = Reflect.get(legacy.Url.prototype, "parse");

/** @type {(this: any, text: string, ...rest: unknown[]) => unknown} */
Url.prototype.parse = function (text, ...rest) {
  expectType("url", text, "string");
  parseLoosely.call(this, text, ...rest);
  if (!this.hostname?.includes("xn--") || !/\P{ASCII}/u.test(text)) return this;
  this.hostname = domainToASCII(punycode.toUnicode(this.hostname));
  if (this.hostname === "") throw Object.assign(coded(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: text });
  this.host = this.port ? `${this.hostname}:${this.port}` : this.hostname;
  this.href = this.format();
  return this;
};

/** @type {(this: any, relative: unknown) => string} */
Url.prototype.resolve = function (relative) {
  return this.resolveObject(parse(relative, false, true)).format();
};

/**
 * unenv's own prints a warning, which Node 22 does not.
 *
 * @type {(url: unknown, parsesQuery?: boolean, slashesMeanHost?: boolean) => any}
 */
export function parse(url, parsesQuery, slashesMeanHost) {
  return url instanceof Url ? url : Reflect.construct(Url, []).parse(url, parsesQuery, slashesMeanHost);
}

/** @type {(base: unknown, relative: unknown) => string} */
export function resolve(base, relative) {
  return parse(base, false, true).resolve(relative);
}

/** @type {(base: unknown, relative: unknown) => unknown} */
export function resolveObject(base, relative) {
  return base ? parse(base, false, true).resolveObject(relative) : relative;
}

/** @type {(url: unknown, options?: Record<string, unknown>) => string} */
export function format(url, options) {
  if (typeof url === "string") return parse(url).format();
  if (typeof url !== "object" || url === null) throw wrongType("urlObject", "one of type object or string", url);
  if (!(url instanceof URL)) return Url.prototype.format.call(url);
  if (options && typeof options !== "object") throw wrongType("options", "of type object", options);

  const copy = new URL(url.href);
  if (!(options?.fragment ?? true)) copy.hash = "";
  if (!(options?.search ?? true)) copy.search = "";
  if (!(options?.auth ?? true)) Object.assign(copy, { username: "", password: "" });
  const { href, hostname, protocol, username, password } = copy;
  if (!options?.unicode || !hostname.includes("xn--")) return href;
  const start = username || password ? href.indexOf("@") + 1 : `${protocol}//`.length;
  return href.slice(0, start) + domainToUnicode(hostname) + href.slice(start + hostname.length);
}
