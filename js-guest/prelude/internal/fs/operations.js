// The operations that `whole-file-tools.js` can take the place of, as file requests. Their arguments are already checked.

import native from "../../native.js";
import { UncheckedBuffer } from "../buffer/unchecked.js";
import { resolve } from "../path.js";
import { constants } from "./constants.js";
import { checked, fsError, leadsNowhere, systemError } from "./errors.js";
import { APPEND, flagsOf, REPLACE, withoutReading } from "./flags.js";
import { habits } from "./habits.js";
import { hostPath } from "./host-path.js";
import * as files from "./open-files.js";
import { statsOf } from "./stats.js";

/** @import { Kind } from "./entry.js" */

const { O_EXCL, R_OK, W_OK, X_OK } = constants;

export const byRequest = {
  /**
   * The content: a string if `asText` and it is UTF-8, and otherwise a `Buffer`, which it may be in any case.
   *
   * @param {string} path
   * @param {boolean} asText
   * @param {unknown} flag
   * @returns {string | UncheckedBuffer}
   */
  read(path, asText, flag) {
    if (flag !== undefined && flag !== "r") {
      const file = files.open(path, flagsOf(flag));
      return files.closeAfter(file, () => files.readRest(file));
    }
    const response = native.fileContent({ op: "readFile", path: hostPath(path, "open") }, asText);
    const { failure, file, content } = response;
    // Node can open a folder, and fails when it reads.
    if (failure !== undefined)
      throw failure.cause === "is_folder" ? fsError(failure, "read") : fsError(failure, "open", path);
    if (file !== undefined) return readLarge(file, response.size);
    return typeof content === "string" ? content : new UncheckedBuffer(content);
  },

  /**
   * @param {string} path
   * @param {string | Uint8Array} content
   * @param {unknown} flag
   * @param {number | undefined} mode
   * @param {boolean} flush
   */
  write(path, content, flag, mode, flush) {
    const parents = habits.makesFolders;
    const flags = withoutReading(flagsOf(flag));
    const action = flags & ~O_EXCL;
    const data = flush || (action !== REPLACE && action !== APPEND) ? undefined : inOnePiece(content);
    if (data === undefined) return writeOpened(files.open(path, flags, mode, parents), content, flush);

    /** @type {Record<string, unknown>} */
    const request = { op: "writeFile", path: hostPath(path, "open"), parents };
    if (action === APPEND) request.append = true;
    if (action !== flags) request.exclusive = true;
    if (mode !== undefined) request.mode = mode;
    checked(native.fileWith(request, data), "open", path);
  },

  /**
   * @param {string} source
   * @param {string} target
   * @param {boolean} exclusive
   */
  copy(source, target, exclusive) {
    const from = hostPath(source, "copyfile", source, target);
    const to = hostPath(target, "copyfile", source, target);
    checked(native.file({ op: "copy", from, to, exclusive, parents: habits.makesFolders }), "copyfile", source, target);
  },

  /**
   * @param {string} source
   * @param {string} target
   */
  move(source, target) {
    const from = hostPath(source, "rename", source, target);
    const to = hostPath(target, "rename", source, target);
    checked(native.file({ op: "move", from, to, parents: habits.makesFolders }), "rename", source, target);
  },

  /**
   * A program that may not look is not told that a file is missing.
   *
   * @param {string} path
   */
  exists(path) {
    if (path === "") return false;
    const { failure } = native.file({ op: "access", path: hostPath(path, "access") });
    if (failure !== undefined && !leadsNowhere(failure)) throw fsError(failure, "access", path);
    return failure === undefined;
  },

  /**
   * @param {string} path
   * @param {number} mode
   */
  access(path, mode) {
    const wanted = { read: (mode & R_OK) !== 0, write: (mode & W_OK) !== 0, execute: (mode & X_OK) !== 0 };
    checked(native.file({ op: "access", path: hostPath(path, "access"), ...wanted }), "access", path);
  },

  /**
   * @param {"stat" | "lstat"} syscall
   * @param {string} path
   * @param {unknown} bigint
   * @param {boolean} mayBeMissing
   */
  stat(syscall, path, bigint, mayBeMissing) {
    if (mayBeMissing && path === "") return undefined;
    const spelled = hostPath(path, syscall);
    const response = native.file(
      syscall === "stat" ? { op: "stat", path: spelled } : { op: "stat", path: spelled, follow: false },
    );
    if (response.failure === undefined) return statsOf(response, bigint);
    if (mayBeMissing && response.failure.code === "not_found") return undefined;
    throw fsError(response.failure, syscall, path);
  },

  /**
   * @param {string} path
   * @returns {string}
   */
  realPath(path) {
    return checked(native.file({ op: "realPath", path: hostPath(path, "realpath") }), "realpath", path).path;
  },

  /**
   * Node's `realpath`, unlike the system's, applies each `..` before it follows any link.
   *
   * @param {string} path
   * @returns {string}
   */
  realPathOfResolved(path) {
    const resolved = resolve(path);
    const { failure, path: real } = native.file({ op: "realPath", path: resolved });
    if (failure === undefined) return real;
    if (leadsNowhere(failure)) findFirstBreak(resolved);
    throw fsError(failure, "lstat", resolved);
  },

  /**
   * @param {string} syscall
   * @param {string} path
   * @returns {[name: string, kind: Kind][]}
   */
  list(syscall, path) {
    return checked(native.file({ op: "list", path: hostPath(path, syscall) }), syscall, path).entries;
  },

  /**
   * @param {"unlink" | "rmdir"} syscall
   * @param {string} path
   */
  remove(syscall, path) {
    const only = syscall === "rmdir" ? "folder" : "file";
    checked(native.file({ op: "remove", path: hostPath(path, syscall), only }), syscall, path);
  },

  /**
   * @param {string} path
   * @param {boolean} force
   * @param {boolean} recursive
   */
  rm(path, force, recursive) {
    if (force && path === "") return;
    const request = recursive ? { op: "removeTree" } : { op: "remove", only: "file" };
    const { failure } = native.file({ ...request, path: hostPath(path, "lstat") });
    if (failure === undefined || (force && failure.code === "not_found")) return;
    if (failure.cause === "is_folder") {
      const details = { code: "EISDIR", message: "is a directory", path, syscall: "rm" };
      throw systemError("ERR_FS_EISDIR", "Path is a directory", details);
    }
    // Node looks before it removes.
    throw fsError(failure, leadsNowhere(failure) && failure.cause !== "no_access" ? "lstat" : "rm", path);
  },
};

/** The ones in use. */
export const operations = { ...byRequest };

/**
 * Throws for the first part of an absolute path that leads nowhere, which is the one that Node's error names.
 *
 * @param {string} path
 */
function findFirstBreak(path) {
  let part = "";
  for (const name of path.slice(1).split("/")) {
    part += `/${name}`;
    if (byRequest.stat("lstat", part, false, false)?.isSymbolicLink()) byRequest.stat("stat", part, false, false);
  }
}

/**
 * @param {number} file
 * @param {number} size
 */
function readLarge(file, size) {
  return files.closeAfter(file, () => files.readBuffer(file, size));
}

/**
 * @param {number} file
 * @param {string | Uint8Array} content
 * @param {boolean} flush
 */
function writeOpened(file, content, flush) {
  files.closeAfter(file, () => {
    files.write(file, content);
    if (flush) files.sync(file);
  });
}

/**
 * The content, if one request can carry it.
 *
 * @param {string | Uint8Array} content
 */
function inOnePiece(content) {
  if (content.length > files.MAX_PIECE) return undefined;
  if (typeof content !== "string" || content.length <= files.MAX_TEXT_PIECE) return content;
  const bytes = native.encodeUtf8(content);
  return bytes.length <= files.MAX_PIECE ? bytes : undefined;
}
