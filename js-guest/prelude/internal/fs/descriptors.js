// The functions of `fs` that open a file or take its descriptor.

import native from "../../native.js";
import { isEncoding } from "../buffer/encodings.js";
import { checkInteger, expectObject, invalidValue, outOfRange, wrongType } from "../checks.js";
import { contentOf, descriptorOf, modeOf, pathOf, timeOf, viewOf } from "./arguments.js";
import { constants } from "./constants.js";
import { checked } from "./errors.js";
import { flagsOf } from "./flags.js";
import * as files from "./open-files.js";
import { statsOf } from "./stats.js";

const { MAX_SAFE_INTEGER } = Number;

const NEVER = [0, 0];
/** What stdin, stdout and stderr are to a program, whatever they are to the host. */
const PIPE = {
  kind: "pipe",
  size: 0,
  mode: 0o600,
  inode: 0,
  links: 1,
  accessed: NEVER,
  modified: NEVER,
  changed: NEVER,
  created: NEVER,
};

/**
 * @param {unknown} path
 * @param {unknown} [flags]
 * @param {unknown} [mode]
 */
export function openSync(path, flags, mode) {
  const file = pathOf(path);
  return files.open(file, flagsOf(flags), modeOf(mode));
}

/** @param {unknown} fd */
export function closeSync(fd) {
  files.close(descriptorOf(fd));
}

/**
 * @param {unknown} fd
 * @param {unknown} buffer
 * @param {any} [offset] or an object that has this and the next two
 * @param {any} [length]
 * @param {unknown} [position]
 * @returns {number}
 */
export function readSync(fd, buffer, offset, length, position) {
  const file = descriptorOf(fd);
  const bytes = viewOf(buffer);
  if (length === undefined && offset !== undefined && offset !== null && typeof offset !== "number") {
    expectObject("options", offset);
    return readSync(fd, bytes, checkOffset(offset.offset), offset.length, offset.position);
  }
  const start = checkOffset(offset);
  const count = (length ?? bytes.length - start) | 0;
  const at = readPositionOf(position);
  if (count !== 0 && bytes.length === 0) throw invalidValue("buffer", buffer, "is empty and cannot be written");
  return count === 0 ? 0 : files.read(file, partOf(bytes, start, count), at);
}

/**
 * Takes `(fd, buffer, offset, length, position)`, `(fd, buffer, options)` or `(fd, string, position, encoding)`.
 *
 * @param {unknown} fd
 * @param {unknown} data
 * @param {any} [offset]
 * @param {any} [length]
 * @param {unknown} [position]
 * @returns {number}
 */
export function writeSync(fd, data, offset, length, position) {
  const file = descriptorOf(fd);
  if (typeof data === "string") return writeString(file, data, offset, length);
  const bytes = /** @type {Uint8Array} */ (contentOf(data, undefined, "buffer"));
  if (typeof offset === "object" && offset !== null) {
    return writeSync(file, bytes, checkOffset(offset.offset), offset.length, offset.position);
  }
  const start = checkOffset(offset);
  if (start > bytes.length) throw outOfRange("offset", `<= ${bytes.length}`, start);
  const count = typeof length === "number" ? length : bytes.length - start;
  return files.write(file, partOf(bytes, start, count), positionOf(position));
}

/**
 * @param {number} file
 * @param {string} text
 * @param {unknown} position
 * @param {unknown} encoding one that is not known stands for UTF-8
 */
function writeString(file, text, position, encoding) {
  if (encoding === "hex" && text.length % 2 !== 0) {
    throw invalidValue("encoding", encoding, `is invalid for data of length ${text.length}`);
  }
  return files.write(file, isEncoding(encoding) ? contentOf(text, encoding) : text, positionOf(position));
}

/**
 * @param {unknown} fd
 * @param {unknown} buffers
 * @param {unknown} [position]
 */
export function readvSync(fd, buffers, position) {
  const file = descriptorOf(fd);
  const at = positionOf(position);
  let total = 0;
  for (const bytes of viewsOf(buffers)) {
    const count = files.read(file, bytes, at === undefined ? undefined : at + total);
    total += count;
    if (count < bytes.length) break;
  }
  return total;
}

/**
 * @param {unknown} fd
 * @param {unknown} buffers
 * @param {unknown} [position]
 */
export function writevSync(fd, buffers, position) {
  const file = descriptorOf(fd);
  const at = positionOf(position);
  let total = 0;
  for (const bytes of viewsOf(buffers)) total += files.write(file, bytes, at === undefined ? undefined : at + total);
  return total;
}

/**
 * @param {unknown} fd
 * @param {{ bigint?: boolean }} [options]
 */
export function fstatSync(fd, options) {
  const file = descriptorOf(fd);
  if (file < files.FIRST_FILE) return statsOf(PIPE, options?.bigint);
  return statsOf(checked(native.file({ op: "fileStat", file }), "fstat"), options?.bigint);
}

/**
 * @param {unknown} fd
 * @param {unknown} [length]
 */
export function ftruncateSync(fd, length) {
  checked(native.file({ op: "resize", file: descriptorOf(fd), length: lengthOf(length) }), "ftruncate");
}

/**
 * @param {unknown} path
 * @param {unknown} [length]
 */
export function truncateSync(path, length) {
  if (typeof path === "number") return ftruncateSync(path, length);
  const checkedLength = lengthOf(length);
  const file = files.open(pathOf(path), constants.O_WRONLY);
  files.closeAfter(file, () => ftruncateSync(file, checkedLength));
}

/** @param {unknown} fd */
export function fsyncSync(fd) {
  files.sync(descriptorOf(fd));
}

/** @param {unknown} fd */
export function fdatasyncSync(fd) {
  files.sync(descriptorOf(fd), "fdatasync");
}

/**
 * @param {unknown} fd
 * @param {unknown} atime
 * @param {unknown} mtime
 */
export function futimesSync(fd, atime, mtime) {
  const times = { accessed: timeOf(atime, "atime"), modified: timeOf(mtime, "mtime") };
  checked(native.file({ op: "setFileTimes", file: descriptorOf(fd), ...times }), "futime");
}

/** @param {unknown} offset */
function checkOffset(offset) {
  return checkInteger("offset", offset ?? 0, 0, MAX_SAFE_INTEGER);
}

/** @param {unknown} length */
function lengthOf(length = 0) {
  return Math.max(checkInteger("len", length, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER), 0);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} start
 * @param {number} count
 */
function partOf(bytes, start, count) {
  if (count > bytes.length - start) throw outOfRange("length", `<= ${bytes.length - start}`, count);
  if (count < 0) throw outOfRange("length", ">= 0", count);
  if (!Number.isInteger(count)) throw outOfRange("length", "an integer", count);
  return count === bytes.length ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset + start, count);
}

/** @param {unknown} buffers */
function viewsOf(buffers) {
  if (Array.isArray(buffers) && buffers.every(ArrayBuffer.isView)) return buffers.map(viewOf);
  throw wrongType("buffers", "an ArrayBufferView[]", buffers);
}

/**
 * Anything but a place in a file stands for the file's own position, which is `undefined`.
 *
 * @param {unknown} position
 */
function positionOf(position) {
  const at = typeof position === "bigint" ? Number(position) : position;
  return typeof at === "number" && Number.isSafeInteger(at) && at >= 0 ? at : undefined;
}

/** @param {unknown} position */
function readPositionOf(position) {
  if (position === undefined || position === null) return undefined;
  if (typeof position !== "number" && typeof position !== "bigint") {
    throw wrongType("position", "of type bigint or integer", position);
  }
  if (typeof position === "number") return positionOf(checkInteger("position", position, -1, MAX_SAFE_INTEGER));
  if (position < -1n || position >= 2n ** 63n) throw outOfRange("position", `>= -1 && <= ${2n ** 63n - 1n}`, position);
  return positionOf(Math.min(Number(position), MAX_SAFE_INTEGER));
}
