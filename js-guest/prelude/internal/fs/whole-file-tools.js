// The tool calls that `fs` made in release 1, for its recordings and for canned calls, which know of no others. They must
// not change in any argument or in their order. What that release refused is left to the file requests.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { resolve } from "../path.js";
import { fromWorkingDirectory, ROOT } from "../root.js";
import { absent } from "../unavailable.js";
import { timeOf } from "./arguments.js";
import { checked, failed, fsError, leadsNowhere, NOT_FOUND } from "./errors.js";
import { byRequest, operations } from "./operations.js";
import { statsOf } from "./stats.js";

/** @typedef {[syscall: string, path: string, dest?: string]} Operation what an error is to name */

const READ_PAGE = 1 << 20;
const WRITE_PAGE = 4 << 20;
const LONGEST_TEXT = 2 << 20;

/** @param {boolean} isWanted */
export function useWholeFileTools(isWanted) {
  const wanted = isWanted ? byTool : byRequest;
  if (operations.read !== wanted.read) Object.assign(operations, wanted);
}

/** @type {typeof byRequest} */
const byTool = {
  read(path, asText) {
    const text = asText ? attempt("file_read", { path: fromRoot(path) }) : undefined;
    if (typeof text === "string") return text;
    if (text && text.code !== "too_large" && text.code !== "invalid_args") throw fsError(text, "open", path);
    const { buffer, byteOffset, length } = readBytes(["open", path], path);
    return Buffer.from(buffer, byteOffset, length);
  },
  write(path, content, flag, mode, flush) {
    if (typeof flag !== "string" || !/^[wa]x?\+?$/.test(flag) || mode !== undefined) {
      return byRequest.write(path, content, flag, mode, flush);
    }
    if (flag.includes("x") && byTool.exists(path)) throw fsError(failed("exists"), "open", path);
    writePages(["open", path], path, content, flag.startsWith("a"));
  },
  copy(from, to, exclusive) {
    if (exclusive && byTool.exists(to)) throw fsError(failed("exists"), "copyfile", from, to);
    writePages(["copyfile", from, to], to, readBytes(["copyfile", from, to], from), false);
  },
  move: (from, to) => void call(["rename", from, to], "file_move", { from: fromRoot(from), to: fromRoot(to) }),
  exists(path) {
    const response = look(path);
    if (response.failure !== undefined && leadsNowhere(response.failure)) return false;
    return checked(response, "access", path).exists;
  },
  access: (path) => void find("access", path),
  stat(syscall, path, bigint, mayBeMissing) {
    const found = checked(look(path), syscall, path);
    if (!found.exists && !mayBeMissing) throw fsError(NOT_FOUND, syscall, path);
    return found.exists ? withDetails(found, path, syscall === "stat", bigint) : undefined;
  },
  realPath(path) {
    find("realpath", path);
    return resolve(path);
  },
  realPathOfResolved: (path) => byTool.realPath(path),
  list(syscall, path) {
    /** @type {{ name: string, isDir: boolean }[]} */
    const entries = JSON.parse(call([syscall, path], "file_list", { path: fromRoot(path) }));
    return entries.map(({ name, isDir }) => [name, isDir ? "folder" : "file"]);
  },
  remove: (syscall, path) => remove(syscall, path, syscall === "rmdir"),
  rm(path, force, recursive) {
    if (recursive) byRequest.rm(path, force, recursive);
    else if (!force || byTool.exists(path)) remove("rm", path, false);
  },
};

/** @param {string} given */
function fromRoot(given) {
  const path = fromWorkingDirectory(given);
  return path === ROOT || path.startsWith(`${ROOT}/`) ? `.${path.slice(ROOT.length)}` : path;
}

/** @type {(tool: string, args: object) => ReturnType<typeof native.call>} */
const attempt = (tool, args) => native.call(JSON.stringify({ tool, args }));

/** @type {(operation: Operation, tool: string, args: object) => string} */
function call(operation, tool, args) {
  const result = attempt(tool, args);
  if (typeof result !== "string") throw fsError(result, ...operation);
  return result;
}

/** @type {(path: string) => import("../../native.js").FileResponse} */
function look(path) {
  // To the tools, the empty path is the root.
  if (path === "") return { exists: false };
  const result = attempt("file_stat", { path: fromRoot(path) });
  return typeof result === "string" ? JSON.parse(result) : { failure: result };
}

/** @type {(syscall: string, path: string) => void} */
function find(syscall, path) {
  if (!checked(look(path), syscall, path).exists) throw fsError(NOT_FOUND, syscall, path);
}

/** @type {(syscall: string, path: string, isFolder: boolean) => void} */
function remove(syscall, path, isFolder) {
  const { exists, isDir } = checked(look(path), syscall, path);
  if (exists && isDir !== isFolder) throw fsError(failed(isDir ? "is_folder" : "not_a_folder"), syscall, path);
  call([syscall, path], "file_remove", { path: fromRoot(path) });
}

/** @type {(operation: Operation, file: string) => Uint8Array} */
function readBytes(operation, file) {
  const path = fromRoot(file);
  /** @param {number} offset */
  const page = (offset) =>
    Uint8Array.fromBase64(call(operation, "file_read", { path, offset, length: READ_PAGE, encoding: "base64" }));
  const first = page(0);
  if (first.length < READ_PAGE) return first;

  const bytes = new Uint8Array(Math.max(JSON.parse(call(operation, "file_stat", { path })).size, READ_PAGE));
  bytes.set(first);
  for (let offset = READ_PAGE; offset < bytes.length; offset += READ_PAGE) {
    const next = page(offset).subarray(0, bytes.length - offset);
    bytes.set(next, offset);
    if (next.length < READ_PAGE) return bytes.subarray(0, offset + next.length);
  }
  return bytes;
}

/** @type {(operation: Operation, file: string, data: string | Uint8Array, append: boolean) => void} */
function writePages(operation, file, data, append) {
  const path = fromRoot(file);
  if (typeof data === "string" && data.length <= LONGEST_TEXT) {
    call(operation, "file_write", { path, content: data, append: append || undefined });
    return;
  }
  const bytes = typeof data === "string" ? native.encodeUtf8(data) : data;
  for (let offset = 0; offset === 0 || offset < bytes.length; offset += WRITE_PAGE) {
    const content = bytes.subarray(offset, offset + WRITE_PAGE).toBase64();
    call(operation, "file_write", { path, content, encoding: "base64", append: append || offset > 0 || undefined });
  }
}

/**
 * Adds to a result of `file_stat` what a file request can tell, unless the result has details of its own. A field that
 * neither gives throws when it is read, since sorting by an `undefined` time would silently give any order.
 *
 * @type {(found: Record<string, any>, path: string, follow: boolean, bigint: unknown) => ReturnType<typeof statsOf>}
 */
function withDetails({ isDir, isLink, size, mtime, mode }, path, follow, bigint) {
  const kind = isLink && !follow ? "link" : isDir ? "folder" : "file";
  const real = mtime === undefined && mode === undefined ? native.file({ op: "stat", path, follow }) : {};
  if (real.kind === "link") return statsOf(real, bigint);
  if (real.kind === kind) return statsOf({ ...real, size: size ?? real.size }, bigint);

  const time = timeOf(new Date(mtime ?? 0));
  const times = { accessed: time, modified: time, changed: time, created: time };
  const stats = statsOf({ kind, size: size ?? 0, mode: mode ?? 0, inode: 0, links: 1, ...times }, bigint);
  // These go by `mode`, which may be about to throw.
  const methods = Object.getPrototypeOf(Object.getPrototypeOf(stats));
  for (const name of Object.getOwnPropertyNames(methods).filter((name) => name.startsWith("is"))) {
    const answer = methods[name].call(stats);
    Object.defineProperty(stats, name, { value: () => answer });
  }
  for (const field of Object.keys(stats)) {
    const isKnown = field.startsWith("mtime") ? mtime !== undefined : field === "mode" && mode !== undefined;
    if (isKnown || field === "size") continue;
    const get = absent(`stats.${field}`, "the recorded or canned result of file_stat does not have it");
    Object.defineProperty(stats, field, { get, enumerable: false });
  }
  return stats;
}
