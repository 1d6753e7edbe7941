// Opens files, and moves any amount of data through requests that carry a bounded piece each. Descriptors 0 to 2 are
// stdin, stdout and stderr.

import { Buffer, MAX_LENGTH } from "../../globals/buffer.js";
import native from "../../native.js";
import { UncheckedBuffer } from "../buffer/unchecked.js";
import { coded } from "../checks.js";
import { constants } from "./constants.js";
import { checked } from "./errors.js";
import { fieldsOf } from "./flags.js";
import { hostPath } from "./host-path.js";

/** The most bytes that a request or a response carries. */
export const MAX_PIECE = 1 << 20;
/** So many code units fit in a request whatever they are, since none takes more than three bytes. */
export const MAX_TEXT_PIECE = Math.floor(MAX_PIECE / 3);
/** A file that is shorter than this is read without being measured. */
const FIRST_READ = 64 << 10;
/** The host numbers its files from here. */
export const FIRST_FILE = 3;

/** @type {Set<number>} the files that were opened to have each write reach the disk */
const synchronous = new Set();

/** @type {Map<unknown, number>} */
export const STANDARD_FILES = new Map(["stdin", "stdout", "stderr"].map((name, file) => [`/dev/${name}`, file]));

/**
 * @param {string} path
 * @param {number} flags
 * @param {number} [mode]
 * @param {boolean} [parents]
 * @returns {number}
 */
export function open(path, flags, mode, parents) {
  const standard = STANDARD_FILES.get(path);
  if (standard !== undefined) return standard;
  const request = { op: "open", path: hostPath(path, "open"), mode, parents, ...fieldsOf(flags) };
  const { file } = checked(native.file(request), "open", path);
  if (flags & constants.O_DSYNC) synchronous.add(file);
  return file;
}

/** @param {number} file */
export function close(file) {
  if (file < FIRST_FILE) return;
  synchronous.delete(file);
  checked(native.file({ op: "close", file }), "close");
}

/**
 * Closes a file after a failure, and leaves whatever it would have replaced. A second failure would only hide the first.
 *
 * @param {number} file
 */
export function discard(file) {
  synchronous.delete(file);
  native.file({ op: "close", file, discard: true });
}

/**
 * Gives what `work` returns, and closes the file, or discards it if `work` throws.
 *
 * @template T
 * @param {number} file
 * @param {() => T} work
 */
export function closeAfter(file, work) {
  let result;
  try {
    result = work();
  } catch (error) {
    discard(file);
    throw error;
  }
  close(file);
  return result;
}

/** @param {number} file */
export function sync(file, syscall = "fsync") {
  if (file >= FIRST_FILE) checked(native.file({ op: "sync", file }), syscall);
}

/**
 * Fills `buffer`, unless the file ends first, and returns the count of bytes.
 *
 * @param {number} file
 * @param {Uint8Array} buffer
 * @param {number} [position] without it, the file's own is used and moved
 */
export function read(file, buffer, position) {
  let done = 0;
  while (done < buffer.length) {
    const piece = buffer.length <= MAX_PIECE && done === 0 ? buffer : buffer.subarray(done, done + MAX_PIECE);
    const at = position === undefined ? undefined : position + done;
    const { count } = checked(native.fileInto({ op: "read", file, length: piece.length, at }, piece), "read");
    done += count;
    if (count < piece.length) break;
  }
  return done;
}

/**
 * The next `size` bytes, or as many as there are.
 *
 * @param {number} file
 * @param {number} size
 */
export function readBuffer(file, size) {
  if (size > MAX_LENGTH) throw coded(RangeError, "ERR_FS_FILE_TOO_LARGE", `File size (${size}) is greater than 2 GiB`);
  const buffer = new UncheckedBuffer(size);
  const count = read(file, buffer);
  return count === size ? buffer : new UncheckedBuffer(buffer.buffer, 0, count);
}

/**
 * All that follows the file's position.
 *
 * @param {number} file
 */
export function readRest(file) {
  if (file === 0) return readStdin();
  const response = checked(native.fileContent({ op: "read", file, length: FIRST_READ }, false), "read");
  const first = new UncheckedBuffer(response.content);
  if (first.length < FIRST_READ) return first;

  // It is measured by seeking, which needs no tool, where `fstat` needs `file_stat`.
  /** @type {(from: string, offset: number) => number} */
  const seek = (from, offset) => checked(native.file({ op: "seek", file, from, offset }), "read").position;
  const start = seek("here", -FIRST_READ);
  const end = seek("end", 0);
  seek("start", start);
  return readBuffer(file, Math.max(end - start, 0));
}

/**
 * Writes all of `data`, and returns the count of bytes.
 *
 * @param {number} file
 * @param {string | Uint8Array} data
 * @param {number} [position] without it, the file's own is used and moved
 */
export function write(file, data, position) {
  if (file === 1 || file === 2) return print(file, data);
  let written = 0;
  let start = 0;
  do {
    const piece = pieceOf(data, start);
    const at = position === undefined ? undefined : position + written;
    written += checked(native.fileWith({ op: "write", file, at }, piece), "write").count;
    start += piece.length;
  } while (start < data.length);
  if (synchronous.has(file)) sync(file, "write");
  return written;
}

/**
 * As much from `start` on as one request can carry.
 *
 * @param {string | Uint8Array} data
 * @param {number} start
 */
function pieceOf(data, start) {
  if (typeof data !== "string") return data.length <= MAX_PIECE ? data : data.subarray(start, start + MAX_PIECE);
  if (data.length <= MAX_TEXT_PIECE) return data;
  const end = start + MAX_TEXT_PIECE;
  const splitsPair = (data.codePointAt(end - 1) ?? 0) > 0xffff;
  // A slice shares the whole string's memory, and QuickJS encodes such a string a byte at a time. `join` copies it out.
  return [data.slice(start, splitsPair ? end - 1 : end)].join("");
}

/**
 * @param {1 | 2} file
 * @param {string | Uint8Array} data
 */
function print(file, data) {
  const bytes = typeof data === "string" ? native.encodeUtf8(data) : data;
  (file === 1 ? native.stdout : native.stderr)(bytes);
  return bytes.length;
}

/** A pipe gives what it has, so only an empty piece is the end. */
function readStdin() {
  const pieces = [];
  do {
    const { content } = checked(native.fileContent({ op: "read", file: 0, length: MAX_PIECE }, false), "read");
    pieces.push(new UncheckedBuffer(content));
  } while (pieces.at(-1)?.length);
  return Buffer.concat(pieces);
}
