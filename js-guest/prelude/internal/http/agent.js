// `Agent`. The host keeps the connections and limits their number, so an agent only holds options.

import { builtIn } from "../modules/built-ins.js";
import { absent } from "../unavailable.js";

const EventEmitter = builtIn("events");

/**
 * Not a class, because packages call it on objects of their own.
 *
 * @param {string} protocol
 * @param {number} defaultPort
 * @param {Function} Parent
 */
function agentClass(protocol, defaultPort, Parent) {
  /** @type {any} */
  const Class = /** @this {any} */ function Agent(/** @type {Record<string, any> | undefined} */ options) {
    if (!(this instanceof Class)) return new Class(options);
    EventEmitter.call(this);
    Object.assign(this, {
      defaultPort,
      protocol,
      options: { ...options },
      requests: {},
      sockets: {},
      freeSockets: {},
      keepAlive: options?.keepAlive ?? false,
      keepAliveMsecs: options?.keepAliveMsecs ?? 1000,
      maxSockets: options?.maxSockets ?? Infinity,
      maxFreeSockets: options?.maxFreeSockets ?? 256,
      maxTotalSockets: options?.maxTotalSockets ?? Infinity,
      scheduling: options?.scheduling ?? "lifo",
    });
  };
  Object.setPrototypeOf(Class, Parent);
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
  return Class;
}

export const HttpAgent = agentClass("http:", 80, EventEmitter);
export const HttpsAgent = agentClass("https:", 443, HttpAgent);

HttpAgent.defaultMaxSockets = Infinity;
Object.assign(HttpAgent.prototype, {
  createConnection: absent("agent.createConnection", "there are no sockets; use http.request or fetch"),
  destroy() {},
  /** @param {Record<string, unknown>} [options] */
  getName: ({ host, port, localAddress } = {}) => `${host || "localhost"}:${port || ""}:${localAddress || ""}`,
});
