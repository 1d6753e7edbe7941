// `Request`: the arguments of `fetch`, checked.

import { AbortSignal, checkSignal } from "./abort.js";
import { Body, hasBody, move, share } from "./body.js";
import { TOKEN } from "./headers.js";
import { describeClass } from "./interface.js";
import { URL } from "./url.js";

/** Options that are kept to be read back. Outside a browser, only `redirect` and `integrity` mean anything. */
const DEFAULTS = {
  referrer: "about:client",
  referrerPolicy: "",
  mode: "cors",
  credentials: "same-origin",
  cache: "default",
  redirect: "follow",
  integrity: "",
  keepalive: false,
};

/** The other methods keep the letter case that they are given. */
const STANDARD_METHODS = /^(?:delete|get|head|options|post|put)$/i;

export class Request extends Body {
  /** @type {string} */
  #url;
  #method;
  /** @type {AbortSignal | undefined} */
  #signal;
  /** @type {Record<string, unknown>} */
  #options = {};

  static {
    for (const name of Object.keys(DEFAULTS)) {
      Object.defineProperty(Request.prototype, name, {
        /** @this {Request} */
        get() {
          return this.#options[name];
        },
        configurable: true,
      });
    }
  }

  /**
   * @param {unknown} input a `Request`, or anything whose string is a URL
   * @param {Record<string, any> | null} [init]
   */
  constructor(input, init) {
    const base = input instanceof Request ? input : undefined;
    super(init?.body, init?.headers === undefined ? base?.headers : init.headers);

    this.#url = base?.url ?? checkUrl(`${input}`);
    this.#method = checkMethod(`${init?.method ?? base?.method ?? "GET"}`);
    const inheritsBody = base !== undefined && !hasBody(this) && hasBody(base);
    if ((hasBody(this) || inheritsBody) && (this.#method === "GET" || this.#method === "HEAD")) {
      throw new TypeError("Request with GET/HEAD method cannot have body.");
    }
    if (inheritsBody) move(base, this);
    const signal = init?.signal === undefined ? base?.signal : init.signal;
    this.#signal = signal ? checkSignal("signal", signal) : undefined;
    for (const [name, value] of Object.entries(base === undefined ? DEFAULTS : base.#options)) {
      this.#options[name] = init?.[name] ?? value;
    }
  }

  get url() {
    return this.#url;
  }

  /** @returns {string} */
  get method() {
    return this.#method;
  }

  get signal() {
    this.#signal ??= AbortSignal.any([]);
    return this.#signal;
  }

  get duplex() {
    return "half";
  }

  get destination() {
    return "";
  }

  get isReloadNavigation() {
    return false;
  }

  get isHistoryNavigation() {
    return false;
  }

  clone() {
    const { method, headers, signal } = this;
    const copy = new Request(this.#url, { ...this.#options, method, headers, signal });
    share(this, copy);
    return copy;
  }
}

const NAVIGATION = ["isReloadNavigation", "isHistoryNavigation"];
describeClass(Request, ["method", "url", "headers", "destination", ...Object.keys(DEFAULTS), ...NAVIGATION, "signal"]);

/** @param {string} text */
export function parseUrl(text) {
  try {
    return new URL(text);
  } catch (cause) {
    throw Object.assign(new TypeError(`Failed to parse URL from ${text}`, { cause }), { code: "invalid_args" });
  }
}

/** @param {string} text */
function checkUrl(text) {
  const url = parseUrl(text);
  if (!Reflect.get(url, "username") && !Reflect.get(url, "password")) return url.href;
  const message = "Request cannot be constructed from a URL that includes credentials: only the host attaches them";
  throw Object.assign(new TypeError(message), { code: "invalid_args" });
}

/** @param {string} method */
function checkMethod(method) {
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  return STANDARD_METHODS.test(method) ? method.toUpperCase() : method;
}
