// The synchronous functions of `fs`, over the file tools. The callback and promise forms are made from these.

import { Buffer } from "../../globals/buffer.js";
import { NO_STDIN } from "../../globals/process.js";
import native from "../../native.js";
import { bytesOf } from "../bytes.js";
import { call, callJson } from "../call.js";
import { coded, wrongType } from "../checks.js";
import { join, resolve } from "../path.js";
import { fromRoot } from "../root.js";
import { absent, unavailable } from "../unavailable.js";
import { refuseEncodingOfText } from "../unsupported-idioms.js";
import { Dirent, Stats } from "./entries.js";
import { asNode, fsError } from "./errors.js";
import { readBytes, readTextOrBytes, write } from "./transfer.js";

/** @typedef {string | Record<string, any> | null} Options an encoding, or an object of options */

export const constants = { F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1 };

const WHOLE_FILES = "files are read and written whole; use readFileSync, writeFileSync or appendFileSync";
const ONE_BY_ONE = "list the folder with readdirSync(path, { recursive: true }), and";
const NO_FOLDERS = "writing a file makes its folders, so leave this call out and use writeFileSync";
const NO_METADATA = "the file tools do not change modes or links; use writeFileSync or copyFileSync";

/**
 * @param {unknown} file
 * @param {Options} [options]
 */
export function readFileSync(file, options) {
  if (file === 0 || file === "/dev/stdin") throw unavailable("Reading stdin", NO_STDIN);
  const path = pathOf(file);
  const { encoding } = optionsOf(options);
  if (!isUtf8(encoding)) {
    const { buffer, byteOffset, length } = asNode(["open", path], () => readBytes(fromRoot(path)));
    const bytes = Buffer.from(buffer, byteOffset, length);
    return encoding === null ? bytes : bytes.toString(encoding);
  }

  if (encoding === undefined) refuseEncodingOfText();
  const content = asNode(["open", path], () => readTextOrBytes(fromRoot(path)));
  if (typeof content === "string") return content;
  const text = native.decodeUtf8(content);
  // Node would have returned the bytes, so a script that passes this on must not get damaged text in their place.
  if (encoding === undefined && text.includes("\uFFFD") && Buffer.compare(native.encodeUtf8(text), content) !== 0) {
    const advice = "pass { encoding: null } for a Buffer, or name its encoding";
    throw coded(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", `'${path}' is not UTF-8 text: ${advice}`);
  }
  return text;
}

/**
 * @param {unknown} file
 * @param {unknown} data
 * @param {Options} [options]
 */
export function writeFileSync(file, data, options) {
  const path = pathOf(file);
  const { encoding, flag = "w", mode } = optionsOf(options);
  if (!/^[wa]x?\+?$/.test(flag)) throw unavailable(`The flag '${flag}'`, "use 'w', 'a', 'wx' or 'ax'");
  if (mode !== undefined) throw unavailable("The option 'mode'", "the file tools set no modes; leave it out");
  const content = contentOf(data, encoding ?? undefined);
  if (flag.includes("x") && existsSync(path)) throw fsError("EEXIST", "open", path);
  asNode(["open", path], () => write(fromRoot(path), content, flag.startsWith("a")));
}

/**
 * @param {unknown} file
 * @param {unknown} data
 * @param {Options} [options]
 */
export function appendFileSync(file, data, options) {
  writeFileSync(file, data, { flag: "a", ...optionsOf(options) });
}

/**
 * @param {unknown} source
 * @param {unknown} destination
 */
export function copyFileSync(source, destination, mode = 0) {
  const [from, to] = [pathOf(source), pathOf(destination)];
  if (mode & constants.COPYFILE_EXCL && existsSync(to)) throw fsError("EEXIST", "copyfile", from, to);
  asNode(["copyfile", from, to], () => write(fromRoot(to), readBytes(fromRoot(from)), false));
}

/**
 * @param {unknown} source
 * @param {unknown} destination
 */
export function renameSync(source, destination) {
  const [from, to] = [pathOf(source), pathOf(destination)];
  asNode(["rename", from, to], () => call("file_move", { from: fromRoot(from), to: fromRoot(to) }));
}

/** @param {unknown} file */
export function existsSync(file) {
  try {
    return statWithTool("access", pathOf(file)).exists;
  } catch (/** @type {any} */ error) {
    // Nothing is at a path that is not valid. But a program that may not look is not told that a file is missing.
    if (error.code === "EINVAL" || error.code === "ERR_INVALID_ARG_TYPE") return false;
    throw error;
  }
}

/** @param {unknown} file */
export function accessSync(file) {
  const path = pathOf(file);
  if (!statWithTool("access", path).exists) throw fsError("ENOENT", "access", path);
}

/**
 * @param {unknown} file
 * @param {Options} [options]
 */
export function statSync(file, options) {
  const path = pathOf(file);
  const found = statWithTool("stat", path);
  if (found.exists) return new Stats(found);
  if (optionsOf(options).throwIfNoEntry === false) return undefined;
  throw fsError("ENOENT", "stat", path);
}

export { statSync as lstatSync };

/** @param {unknown} file */
export function realpathSync(file) {
  statSync(file);
  return resolve(pathOf(file));
}

/**
 * @param {unknown} folder
 * @param {Options} [options]
 */
export function readdirSync(folder, options) {
  const top = pathOf(folder);
  const { recursive, withFileTypes } = optionsOf(options);
  const found = [];
  const pending = [""];
  for (const below of pending) {
    const path = below === "" ? top : join(top, below);
    for (const entry of asNode(["scandir", path], () => callJson("file_list", { path: fromRoot(path) }))) {
      const name = below === "" ? entry.name : `${below}/${entry.name}`;
      found.push(withFileTypes ? new Dirent(entry, path) : name);
      if (recursive && entry.isDir) pending.push(name);
    }
  }
  return found;
}

/** @param {unknown} file */
export function unlinkSync(file) {
  remove("unlink", pathOf(file), false);
}

/**
 * @param {unknown} folder
 * @param {Options} [options]
 */
export function rmdirSync(folder, options) {
  refuseRecursive(options);
  remove("rmdir", pathOf(folder), true);
}

/**
 * @param {unknown} file
 * @param {Options} [options]
 */
export function rmSync(file, options) {
  refuseRecursive(options);
  if (!optionsOf(options).force || existsSync(file)) remove("rm", pathOf(file), false);
}

export const mkdirSync = absent("fs.mkdir", NO_FOLDERS);
export const mkdtempSync = absent("fs.mkdtemp", NO_FOLDERS);
export const cpSync = absent("fs.cp", `${ONE_BY_ONE} use copyFileSync on each file`);
export const opendirSync = absent("fs.opendir", "use readdirSync");
export const openSync = absent("fs.open", WHOLE_FILES);
export const readSync = absent("fs.read", WHOLE_FILES);
export const writeSync = absent("fs.write", WHOLE_FILES);
export const closeSync = absent("fs.close", WHOLE_FILES);
export const truncateSync = absent("fs.truncate", WHOLE_FILES);
export const chmodSync = absent("fs.chmod", NO_METADATA);
export const symlinkSync = absent("fs.symlink", NO_METADATA);

/** @param {Options | undefined} options */
function refuseRecursive(options) {
  if (!optionsOf(options).recursive) return;
  throw unavailable("Recursive removal", `${ONE_BY_ONE} use unlinkSync on each file and rmdirSync on each folder`);
}

/**
 * @param {string} syscall
 * @param {string} path
 * @param {boolean} isFolder which the caller means to remove; `file_remove` would take either
 */
function remove(syscall, path, isFolder) {
  const { exists, isDir } = statWithTool(syscall, path);
  if (exists && isDir !== isFolder) throw fsError(isDir ? "EISDIR" : "ENOTDIR", syscall, path);
  asNode([syscall, path], () => call("file_remove", { path: fromRoot(path) }));
}

/**
 * @param {string} syscall
 * @param {string} path
 * @returns {{ exists: boolean, isDir: boolean, size: number }}
 */
function statWithTool(syscall, path) {
  // To the tools, the empty path is the root.
  if (path === "") return { exists: false, isDir: false, size: 0 };
  return asNode([syscall, path], () => callJson("file_stat", { path: fromRoot(path) }));
}

/**
 * @param {any} file
 * @returns {string}
 */
function pathOf(file) {
  if (typeof file === "string") return file;
  if (file instanceof Uint8Array) return native.decodeUtf8(file);
  if (file?.protocol === "file:" && file.host === "") return decodeURIComponent(file.pathname);
  if (typeof file === "number") throw unavailable("A file descriptor", "pass a path, or use process.stdout.write");
  throw wrongType("path", "a string, a Buffer or a file: URL", file);
}

/**
 * @param {Options | undefined} options
 * @returns {Record<string, any>}
 */
function optionsOf(options) {
  return typeof options === "string" || options === null ? { encoding: options } : (options ?? {});
}

/** @param {unknown} encoding */
function isUtf8(encoding) {
  return encoding === undefined || /^utf-?8$/i.test(String(encoding));
}

/**
 * @param {unknown} data
 * @param {string | undefined} encoding
 */
function contentOf(data, encoding) {
  if (typeof data === "string") return isUtf8(encoding) ? data : Buffer.from(data, encoding);
  if (ArrayBuffer.isView(data)) return bytesOf("data", data);
  throw wrongType("data", "a string, a Buffer, a TypedArray or a DataView", data);
}
