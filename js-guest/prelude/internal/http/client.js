// What the modules `http` and `https` both have.

import { absent } from "../unavailable.js";
import { readArguments } from "./options.js";
import { ClientRequest } from "./request.js";

export const NO_SERVER = "a script cannot listen for connections; to offer tools to others, write a plugin";

/**
 * @param {string} name the module's
 * @param {any} Agent
 */
export function clientModule(name, Agent) {
  /** @param {...unknown} args */
  const request = (...args) => {
    const [options, callback] = readArguments(args);
    return new ClientRequest({ ...options, _defaultAgent: module.globalAgent }, callback);
  };
  const module = {
    Agent,
    globalAgent: new Agent({ keepAlive: true }),
    request,
    get: (/** @type {unknown[]} */ ...args) => request(...args).end(),
    createServer: absent(`${name}.createServer`, NO_SERVER),
    Server: absent(`${name}.Server`, NO_SERVER),
  };
  return module;
}
