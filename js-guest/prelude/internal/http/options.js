// The arguments of `request`, and where they say that it goes.

import { URL } from "../../web/url.js";
import { coded, expectType, wrongType } from "../checks.js";
import { unavailable } from "../unavailable.js";
import { validateHeaderName } from "./outgoing.js";
import { checkMethod } from "./tools.js";

/** @typedef {Record<string, any>} Options */

/** A request that ignored one of these would go elsewhere, or trust other servers, than its script meant. */
const CONNECTION_OPTIONS = ["ca", "cert", "createConnection", "key", "localAddress", "lookup", "pfx", "socketPath"];
const HOST_CONNECTS = "the host makes each connection itself; leave it out";

/**
 * @param {any[]} args a URL, options and a callback, each of them optional
 * @returns {[options: Options, callback: unknown]}
 */
export function readArguments([first, ...rest]) {
  const isUrl = typeof first === "string" || (first?.href && first.protocol && !("path" in first || "auth" in first));
  const [options, callback] = isUrl ? rest : [first, ...rest];
  const fromUrl = isUrl ? optionsOfUrl(new URL(first.href ?? first)) : {};
  return typeof options === "function" ? [fromUrl, options] : [{ ...fromUrl, ...options }, callback];
}

/** @param {any} url */
function optionsOfUrl({ protocol, hostname, port, pathname, search, username, password }) {
  const auth = username || password ? `${decodeURIComponent(username)}:${decodeURIComponent(password)}` : undefined;
  return { protocol, hostname: hostname.replace(/^\[|\]$/g, ""), port, path: pathname + search, auth };
}

/**
 * @param {Options} options
 * @param {any} defaultAgent
 */
export function targetOf(options, defaultAgent) {
  const agent = options.agent || defaultAgent;
  checkConnection(options, agent);
  const protocol = options.protocol || defaultAgent.protocol;
  const expected = agent.protocol ?? defaultAgent.protocol;
  if (protocol !== expected) {
    throw coded(TypeError, "ERR_INVALID_PROTOCOL", `Protocol "${protocol}" not supported. Expected "${expected}"`);
  }
  const host = hostOption(options, "hostname") || hostOption(options, "host") || "localhost";
  const port = Number(options.port || options.defaultPort || agent.defaultPort || defaultAgent.defaultPort);
  if (!(Number.isInteger(port) && port >= 0 && port < 65_536)) {
    throw coded(RangeError, "ERR_SOCKET_BAD_PORT", `Port should be >= 0 and < 65536. Received ${options.port}.`);
  }
  const name = /:.*:/.test(host) && !host.startsWith("[") ? `[${host}]` : host;
  const authority = port === defaultAgent.defaultPort ? name : `${name}:${port}`;
  return { agent, protocol, host, authority, method: methodOf(options), path: checkPath(`${options.path || "/"}`) };
}

/** @param {string} path */
export function checkPath(path) {
  if (/[^!-\xFF]/.test(path)) {
    throw coded(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
  }
  if (/^[/?]/.test(path)) return path;
  throw unavailable("A path that does not start with /", "name the server itself, not a proxy, and a path on it");
}

/**
 * @param {Options} options
 * @param {any} agent
 */
function checkConnection(options, agent) {
  if (typeof agent !== "object")
    throw wrongType("options.agent", "one of Agent-like Object, undefined, or false", agent);
  const used = CONNECTION_OPTIONS.find((name) => options[name] || agent.options?.[name]);
  if (used !== undefined) throw unavailable(`The option \`${used}\``, HOST_CONNECTS);
  if (agent.proxy || agent.connect || agent.proxyOptions) throw unavailable("An agent for a proxy", HOST_CONNECTS);
}

/**
 * @param {Options} options
 * @param {string} name
 * @returns {string}
 */
function hostOption(options, name) {
  const host = options[name] ?? "";
  if (typeof host !== "string") throw wrongType(`options.${name}`, "of type string or one of undefined or null", host);
  // In a URL, each of these would end the host or start another.
  if (/[/\\?#@]/.test(host)) throw Object.assign(coded(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input: host });
  return host;
}

/** @param {Options} options */
function methodOf({ method }) {
  expectType("options.method", method ?? "", "string");
  validateHeaderName(method || "GET", "Method");
  return checkMethod((method || "GET").toUpperCase());
}

/**
 * @param {any} headers an object, a list of pairs, or names and values in turn
 * @returns {[string, unknown][]}
 */
export function headerPairs(headers) {
  if (!Array.isArray(headers)) return Object.entries(headers ?? {});
  if (Array.isArray(headers[0])) return headers;
  return headers.flatMap((name, index) => (index % 2 === 0 ? [[name, headers[index + 1]]] : []));
}
