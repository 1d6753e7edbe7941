// `nocturn`: `call`, and the shorthands for it. An argument that is `undefined` is left out of the call.

import { call, callJson, callJsonLater, callLater } from "../internal/call.js";
import { start } from "../internal/started.js";
import { unavailable } from "../internal/unavailable.js";

/**
 * Refuses the options of Node's functions of the same name. Were `{ flag: "a" }` ignored, the file would be replaced.
 *
 * @param {unknown} options a number is the index that `map` passes
 */
function expectPlainText(options) {
  if (options === undefined || typeof options === "number") return;
  const given = Object.entries(typeof options === "object" && options !== null ? options : { encoding: options });
  if (given.every(([name, value]) => name === "encoding" && /^utf-?8$/i.test(String(value)))) return;
  throw unavailable("An option for nocturn.fs", "it reads UTF-8 and replaces files; use require('fs/promises')");
}

const fs = {
  /**
   * @param {string} path
   * @param {unknown} [options]
   */
  readFile(path, options) {
    expectPlainText(options);
    return callLater("file_read", { path });
  },

  /**
   * @param {string} [path]
   * @param {{ details?: boolean }} [options]
   */
  list: (path, options) => callJsonLater("file_list", { path, details: options?.details }),

  /**
   * @param {string} path
   * @param {{ details?: boolean }} [options]
   */
  stat: (path, options) => callJsonLater("file_stat", { path, details: options?.details }),

  /**
   * @param {string} pattern
   * @param {string} [path]
   */
  search: (pattern, path) => callJsonLater("file_search", { pattern, path }),

  /**
   * @param {string} path
   * @param {string | Uint8Array} content
   * @param {unknown} [options]
   */
  writeFile(path, content, options) {
    expectPlainText(options);
    const body = content instanceof Uint8Array ? { content: content.toBase64(), encoding: "base64" } : { content };
    return callJsonLater("file_write", { path, ...body });
  },

  /** @param {string} path */
  remove: (path) => callJsonLater("file_remove", { path }),

  /**
   * @param {string} from
   * @param {string} to
   */
  move: (from, to) => callJsonLater("file_move", { from, to }),

  /**
   * @param {string} from
   * @param {string} to
   */
  copy: (from, to) => callJsonLater("file_copy", { from, to }),

  /** @param {string} path */
  mkdir: (path) => callJsonLater("file_mkdir", { path }),
};

const memory = {
  /** @param {string} path */
  read: (path) => call("memory_read", { path }),

  /**
   * @param {string} path
   * @param {string} content
   * @param {string} [summary]
   */
  write: (path, content, summary) => callJson("memory_write", { path, content, summary }),
};

const knowledge = {
  /**
   * @param {string} query
   * @param {number} [limit]
   */
  search: (query, limit) => callJson("knowledge_search", { query, limit }),
};

export const nocturn = {
  /** @type {(tool: string, args?: unknown, options?: { whole?: boolean }) => unknown} */
  call: (tool, args, options) => (options?.whole ? JSON.parse(call(tool, args, "whole")) : call(tool, args)),

  /** @type {(tool: string, args?: unknown, options?: { whole?: boolean }) => Promise<unknown>} */
  async callAsync(tool, args = {}, options = undefined) {
    if (typeof tool !== "string") throw new TypeError("The tool's name must be a string");
    const result = await start(tool, args, options?.whole ? "whole" : "plain").result;
    return options?.whole ? JSON.parse(result) : result;
  },

  /** @type {Record<string, string>} */
  config: {},
  fs,
  memory,
  knowledge,
  now: () => callJson("time_now"),
  whoami: () => callJson("whoami"),
  reminders: () => callJson("remind_list"),

  /**
   * @param {string} host
   * @param {string} [type]
   */
  resolve: (host, type) => callJson("dns_resolve", { host, type }),

  /** @param {string} host */
  ping: (host) => callJson("ping", { host }),

  /**
   * @param {string} message
   * @param {string} [title]
   */
  notify: (message, title) => callJson("notify", { message, title }),

  /**
   * @param {string | Date} when
   * @param {string} message
   * @param {string} [title]
   */
  remind: (when, message, title) => callJson("remind", { when, message, title }),

  /** @param {string} id */
  cancelReminder: (id) => callJson("remind_cancel", { id }),

  /**
   * @param {number} seconds
   * @param {string} note
   */
  wake: (seconds, note) => callJson("wake", { seconds, note }),

  /**
   * @param {string} name the skill's
   * @param {string} path
   */
  skillFile: (name, path) => call("skill_read", { name, path }),
};

/** @param {Record<string, string>} config */
export function setConfig(config = {}) {
  nocturn.config = config;
}
