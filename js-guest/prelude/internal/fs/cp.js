// `cp`: copies a file or a tree. The bytes stay in the host.

import native from "../../native.js";
import { coded, expectType, wrongType } from "../checks.js";
import { dirname, join } from "../path.js";
import { unavailable } from "../unavailable.js";
import { bitsOf, pathOf, switchOf } from "./arguments.js";
import { checked, systemError } from "./errors.js";
import { hostPath } from "./host-path.js";
import { byRequest } from "./operations.js";

/** @typedef {ReturnType<typeof settingsOf>} Settings */
/** @typedef {Record<string, any>} Metadata */

/** @type {Record<string, [headline: string, errorName: string]>} */
const REFUSALS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ["Cannot overwrite non-directory with directory", "EISDIR"],
  ERR_FS_CP_EEXIST: ["Target already exists", "EEXIST"],
  ERR_FS_CP_EINVAL: ["Invalid src or dest", "EINVAL"],
  ERR_FS_CP_NON_DIR_TO_DIR: ["Cannot overwrite directory with non-directory", "ENOTDIR"],
  ERR_FS_CP_UNKNOWN: ["Cannot copy an unknown file type", "EINVAL"],
  ERR_FS_EISDIR: ["Path is a directory", "EISDIR"],
};

/**
 * @param {unknown} source
 * @param {unknown} destination
 * @param {unknown} [options]
 */
export function cpSync(source, destination, options) {
  const steps = copyTree(pathOf(source, "src"), pathOf(destination, "dest"), settingsOf(options));
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise) {
      const message = 'Expected boolean to be returned from the "filter" function but got an instance of Promise.';
      throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
    }
  }
}

/**
 * The form whose filter may return a promise. A mistake in the arguments is thrown at once.
 *
 * @param {unknown} source
 * @param {unknown} destination
 * @param {unknown} [options]
 */
export function cpLater(source, destination, options) {
  return finish(copyTree(pathOf(source, "src"), pathOf(destination, "dest"), settingsOf(options)));
}

/** @param {Generator<unknown, void, unknown>} steps */
async function finish(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
}

/** @param {any} options */
function settingsOf(options = {}) {
  if (typeof options !== "object" || options === null) throw wrongType("options", "of type object", options);
  if (options.filter !== undefined) expectType("options.filter", options.filter, "function");
  // It changes nothing: `force` decides whether a file is replaced, and the host how it is copied.
  bitsOf(options.mode);
  return {
    dereference: switchOf(options, "dereference"),
    errorOnExist: switchOf(options, "errorOnExist"),
    force: switchOf(options, "force", true),
    preserveTimestamps: switchOf(options, "preserveTimestamps"),
    recursive: switchOf(options, "recursive"),
    /** @type {((source: string, destination: string) => unknown) | undefined} */
    filter: options.filter,
  };
}

/**
 * Yields each answer of the filter, to be given it back once it has settled.
 *
 * @param {string} source
 * @param {string} destination
 * @param {Settings} settings
 * @returns {Generator<unknown, void, unknown>}
 */
function* copyTree(source, destination, settings) {
  const { dereference, filter } = settings;
  const pending = [{ from: source, to: destination }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const { from, to } = next;
    if (filter !== undefined && !(yield filter(from, to))) continue;
    const original = checked(look(from, dereference), dereference ? "stat" : "lstat", from);
    const existing = lookIfThere(to, dereference);
    checkPair(from, original, to, existing);
    if (original.kind !== "folder") {
      copyFile(from, original, to, existing, settings);
      continue;
    }
    // Below the top, only a link can lead back to where the copy is going.
    if (from === source || dereference) refuseCopyIntoItself(from, to);
    if (!settings.recursive) throw refusal("ERR_FS_EISDIR", `${from} is a directory (not copied)`, from);
    if (existing === undefined) makeFolder(to, original.mode, from === source);
    for (const [name] of byRequest.list("opendir", from).reverse()) {
      pending.push({ from: join(from, name), to: join(to, name) });
    }
  }
}

/** @type {(path: string, follow: boolean) => import("../../native.js").FileResponse} */
const look = (path, follow) => native.file({ op: "stat", path: hostPath(path, follow ? "stat" : "lstat"), follow });

/** @type {(path: string, follow: boolean) => Metadata | undefined} */
function lookIfThere(path, follow) {
  const response = look(path, follow);
  return response.failure?.code === "not_found" ? undefined : checked(response, follow ? "stat" : "lstat", path);
}

/** @type {(code: string, message: string, path: string) => Error} */
function refusal(code, message, path) {
  const [headline = "", errorName = ""] = REFUSALS[code] ?? [];
  return systemError(code, headline, { message, path, syscall: "cp", code: errorName });
}

/** @type {(from: string, original: Metadata, to: string, existing: Metadata | undefined) => void} */
function checkPair(from, original, to, existing) {
  if (existing === undefined) return;
  if (existing.inode === original.inode) throw refusal("ERR_FS_CP_EINVAL", "src and dest cannot be the same", to);
  if (original.kind === "folder" && existing.kind !== "folder") {
    throw refusal("ERR_FS_CP_DIR_TO_NON_DIR", `cannot overwrite non-directory ${to} with directory ${from}`, to);
  }
  if (original.kind !== "folder" && existing.kind === "folder") {
    throw refusal("ERR_FS_CP_NON_DIR_TO_DIR", `cannot overwrite directory ${to} with non-directory ${from}`, to);
  }
}

/** @type {(from: string, to: string) => void} */
function refuseCopyIntoItself(from, to) {
  let nearest = to;
  while (!byRequest.exists(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  if (`${byRequest.realPath(nearest)}/`.startsWith(`${byRequest.realPath(from)}/`)) {
    throw refusal("ERR_FS_CP_EINVAL", `cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
}

/**
 * The mode cannot be changed once the folder is full, so its owner is always left able to fill it.
 *
 * @type {(path: string, mode: number, parents: boolean) => void}
 */
function makeFolder(path, mode, parents) {
  const request = { op: "makeFolder", path: hostPath(path, "mkdir"), mode: (mode & 0o777) | 0o700, parents };
  checked(native.file(request), "mkdir", path);
}

/** @type {(from: string, original: Metadata, to: string, existing: Metadata | undefined, settings: Settings) => void} */
function copyFile(from, original, to, existing, settings) {
  if (original.kind === "link") {
    const advice = "a program cannot make links; pass { dereference: true }, or leave it out with a filter";
    throw unavailable(`Copying the link '${from}'`, advice);
  }
  if (original.kind !== "file") throw refusal("ERR_FS_CP_UNKNOWN", `cannot copy an unknown file type: ${to}`, to);
  if (existing !== undefined && !settings.force) {
    if (settings.errorOnExist) throw refusal("ERR_FS_CP_EEXIST", `${to} already exists`, to);
    return;
  }
  // A link is replaced, and what it points to is left alone.
  const replaced = existing !== undefined && settings.dereference ? lookIfThere(to, false) : existing;
  if (replaced?.kind === "link") byRequest.remove("unlink", to);

  const paths = { from: hostPath(from, "copyfile"), to: hostPath(to, "copyfile") };
  checked(native.file({ op: "copy", ...paths, parents: true }), "copyfile", from, to);
  if (settings.preserveTimestamps) {
    const { accessed, modified } = original;
    checked(native.file({ op: "setTimes", path: paths.to, accessed, modified }), "utime", to);
  }
}
