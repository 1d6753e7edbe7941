// `FileHandle`, and the writing of an iterable, which only the promise forms take.

import { Buffer } from "../../globals/buffer.js";
import { coded } from "../checks.js";
import { inheritLazily } from "../inherit-lazily.js";
import { library } from "../library.js";
import { builtIn } from "../modules/built-ins.js";
import { contentOf, optionsOf, switchOf, throwIfAborted, unlessAborted } from "./arguments.js";
import * as files from "./open-files.js";
import * as refused from "./refused.js";
import { createReadStream, createWriteStream } from "./streams.js";
import * as sync from "./sync.js";

const USUAL_READ = 16 << 10;

export class FileHandle {
  #fd;

  /** @param {number} fd */
  constructor(fd) {
    this.#fd = fd;
  }

  /** It is -1 once the file is closed. */
  get fd() {
    return this.#fd;
  }

  /** @param {any[]} args */
  async read(...args) {
    const [buffer, ...rest] = withReadBuffer(args);
    return { __proto__: null, bytesRead: sync.readSync(this.#open("read"), buffer, ...rest), buffer };
  }

  /** @type {(buffer: unknown, ...rest: any[]) => Promise<object>} */
  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: sync.writeSync(this.#open("write"), buffer, ...rest), buffer };
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<object>} */
  async readv(buffers, position) {
    return { __proto__: null, bytesRead: sync.readvSync(this.#open("readv"), buffers, position), buffers };
  }

  /** @type {(buffers: unknown, position?: unknown) => Promise<object>} */
  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: sync.writevSync(this.#open("writev"), buffers, position), buffers };
  }

  /** @param {unknown} [options] */
  async readFile(options) {
    throwIfAborted(options);
    return unlessAborted(options, sync.readFileSync(this.#open("readFile"), options));
  }

  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  async writeFile(data, options) {
    throwIfAborted(options);
    if (isChunks(data)) await writeChunks(this.#open("writeFile"), data, optionsOf(options));
    else await unlessAborted(options, sync.writeFileSync(this.#open("writeFile"), data, options));
  }

  /**
   * Where it writes was settled when the file was opened.
   *
   * @type {(data: unknown, options?: unknown) => Promise<void>}
   */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {{ bigint?: boolean }} [options] */
  async stat(options) {
    return sync.fstatSync(this.#open("fstat"), options);
  }

  /** @param {unknown} [length] */
  async truncate(length) {
    sync.ftruncateSync(this.#open("ftruncate"), length);
  }

  async sync() {
    sync.fsyncSync(this.#open("fsync"));
  }

  async datasync() {
    sync.fdatasyncSync(this.#open("fdatasync"));
  }

  /** @type {(atime: unknown, mtime: unknown) => Promise<void>} */
  async utimes(atime, mtime) {
    sync.futimesSync(this.#open("futimes"), atime, mtime);
  }

  async close() {
    const fd = this.#fd;
    this.#fd = -1;
    if (fd === -1) return;
    sync.closeSync(fd);
    // Only one that has had a listener has this field.
    if (Object.hasOwn(this, "_events")) /** @type {any} */ (this).emit("close");
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  /** @param {unknown} mode */
  async chmod(mode) {
    sync.fchmodSync(this.#open("fchmod"), mode);
  }

  async chown() {
    refused.fchown();
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return createReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return createWriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return builtIn("readline").createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** @param {{ autoClose?: boolean }} [options] */
  readableWebStream(options) {
    return library("internal/fs/web-stream.js").webStreamOf(this, options);
  }

  /** @param {string} syscall */
  #open(syscall) {
    if (this.#fd === -1) throw Object.assign(coded(Error, "EBADF", "file closed"), { syscall });
    return this.#fd;
  }
}

inheritLazily(FileHandle.prototype, () => Object.setPrototypeOf(FileHandle.prototype, builtIn("events").prototype));

/**
 * The arguments of `read`, with a buffer first. Its asynchronous forms may leave it out, or have it among their options.
 *
 * @param {any[]} args
 * @returns {[buffer: unknown, ...rest: any[]]}
 */
export function withReadBuffer([first, ...rest]) {
  const isOptions = first === undefined || (typeof first === "object" && !ArrayBuffer.isView(first));
  if (!isOptions || rest.some((it) => it !== undefined)) return [first, ...rest];
  return [first?.buffer === undefined ? Buffer.alloc(USUAL_READ) : first.buffer, first];
}

/**
 * @param {any} data
 * @returns {data is AsyncIterable<unknown>}
 */
export function isChunks(data) {
  if (typeof data !== "object" || data === null || ArrayBuffer.isView(data)) return false;
  return typeof (data[Symbol.asyncIterator] ?? data[Symbol.iterator]) === "function";
}

/**
 * @param {number} file
 * @param {AsyncIterable<unknown>} chunks
 * @param {import("./arguments.js").Options} options
 */
export async function writeChunks(file, chunks, options) {
  const flush = switchOf(options, "flush");
  for await (const chunk of chunks) {
    throwIfAborted(options);
    files.write(file, contentOf(chunk, options.encoding));
  }
  if (flush) files.sync(file);
}
