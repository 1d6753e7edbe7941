// `readdir`, `opendir` and `Dir`.

import { setImmediate } from "../../globals/timers.js";
import { checkInteger, coded, expectType } from "../checks.js";
import { library } from "../library.js";
import { join } from "../path.js";
import { encodeName, optionsOf, pathOf } from "./arguments.js";
import { Dirent } from "./entry.js";
import { operations } from "./operations.js";

/** How a link fails to be listed if it does not lead to a folder that a program can reach. */
const NOT_A_FOLDER = ["EINVAL", "ELOOP", "ENOENT", "ENOTDIR"];

/**
 * @param {unknown} folder
 * @param {unknown} [options]
 */
export function readdirSync(folder, options) {
  const { encoding, recursive, withFileTypes } = optionsOf(options);
  return list("scandir", pathOf(folder), encoding, recursive, withFileTypes);
}

/**
 * @param {unknown} folder
 * @param {unknown} [options]
 */
export function opendirSync(folder, options) {
  const path = pathOf(folder);
  const { bufferSize = 1, encoding, recursive } = optionsOf(options);
  checkInteger("options.bufferSize", bufferSize, 1, 2 ** 32 - 1);
  return new Dir(path, /** @type {Dirent[]} */ (list("opendir", path, encoding, recursive, true)));
}

/** @type {(pattern: unknown, options?: unknown) => unknown[]} */
export function globSync(pattern, options) {
  return [...library("internal/fs/glob.js").matches(pattern, options)];
}

/**
 * As in Node, a recursive listing goes through links to folders only if it gives names.
 *
 * @param {string} syscall
 * @param {string} top
 * @param {string | undefined} encoding
 * @param {unknown} recursive
 * @param {unknown} withFileTypes
 */
function list(syscall, top, encoding, recursive, withFileTypes) {
  const found = [];
  const pending = [{ below: "", isLink: false }];
  for (const { below, isLink } of pending) {
    const path = below === "" ? top : join(top, below);
    const prefix = below === "" ? "" : `${below}/`;
    for (const entry of isLink ? listThroughLink(path) : operations.list(syscall, path)) {
      const kind = entry[1];
      const name = withFileTypes ? entry[0] : prefix + entry[0];
      const encoded = encoding ? encodeName(name, encoding) : name;
      found.push(withFileTypes ? new Dirent(encoded, kind, path) : encoded);
      if (recursive && (kind === "folder" || (kind === "link" && !withFileTypes))) {
        pending.push({ below: prefix + entry[0], isLink: kind === "link" });
      }
    }
  }
  return found;
}

/**
 * Tries rather than looks first, which would need `file_stat`.
 *
 * @param {string} path
 */
function listThroughLink(path) {
  try {
    return operations.list("scandir", path);
  } catch (/** @type {any} */ error) {
    if (NOT_A_FOLDER.includes(error.code)) return [];
    throw error;
  }
}

/** A folder's entries as they were when it was opened. */
export class Dir {
  #path;
  /** @type {Iterator<Dirent, undefined> | undefined} until it is closed */
  #entries;

  /**
   * @param {string} path
   * @param {Dirent[]} entries
   */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  readSync() {
    return this.#open().next().value ?? null;
  }

  /** @param {Function} [callback] */
  read(callback) {
    return later(() => this.readSync(), callback);
  }

  closeSync() {
    this.#open();
    this.#entries = undefined;
  }

  /** @param {Function} [callback] */
  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *entries() {
    try {
      for (let entry = this.readSync(); entry !== null; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = undefined;
  }

  #open() {
    if (this.#entries === undefined) throw coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }
}

/**
 * Does `work` at once, and gives its outcome to the callback if there is one, and otherwise as a promise.
 *
 * @param {() => unknown} work
 * @param {Function | undefined} callback
 */
function later(work, callback) {
  if (callback === undefined) return Promise.try(work);
  expectType("callback", callback, "function");
  Promise.try(work).then(
    (result) => setImmediate(() => callback(null, result)),
    (error) => setImmediate(() => callback(error)),
  );
  return undefined;
}
