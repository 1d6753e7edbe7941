// The functions of `fs` that make a folder, and that rename or remove anything.

import native from "../../native.js";
import { checkInteger, expectObject } from "../checks.js";
import { basename, resolve } from "../path.js";
import { encodeName, modeOf, optionsOf, pathOf, switchOf } from "./arguments.js";
import { checked } from "./errors.js";
import { hostPath } from "./host-path.js";
import { byRequest, operations } from "./operations.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const MAX_TRIES = 100;

/**
 * With `recursive`, returns the first folder that it made.
 *
 * @param {unknown} folder
 * @param {any} [options] or the mode
 */
export function mkdirSync(folder, options) {
  const path = pathOf(folder);
  const given = typeof options === "object" ? (options ?? {}) : { mode: options };
  const parents = switchOf(given, "recursive");
  const request = { op: "makeFolder", path: hostPath(path, "mkdir"), parents, mode: modeOf(given.mode) };
  const { first } = checked(native.file(request), "mkdir", path);
  return parents && first !== null ? asSpelledIn(path, first) : undefined;
}

/**
 * The start of `path` that names the folder whose real path is `real`. Where links leave that in doubt, `real` itself.
 *
 * @param {string} path
 * @param {string} real
 */
function asSpelledIn(path, real) {
  const names = path.split("/");
  const name = basename(real);
  const starts = names.flatMap((each, index) => (each === name ? names.slice(0, index + 1).join("/") : []));
  const start = (starts.length === 1 ? starts[0] : starts.find((each) => resolve(each) === real)) ?? real;
  return start === path.replace(/\/+$/, "") ? path : start;
}

/**
 * @param {unknown} prefix
 * @param {unknown} [options]
 */
export function mkdtempSync(prefix, options) {
  const { encoding } = optionsOf(options);
  const start = pathOf(prefix, "prefix");
  for (let tries = 1; ; tries++) {
    const path = start + Array.from(native.entropy(6), (byte) => LETTERS[byte % LETTERS.length]).join("");
    const response = native.file({ op: "makeFolder", path: hostPath(path, "mkdtemp"), mode: 0o700 });
    if (response.failure?.cause === "exists" && tries < MAX_TRIES) continue;
    checked(response, "mkdtemp", `${start}XXXXXX`);
    return encodeName(path, encoding);
  }
}

/**
 * @param {unknown} oldPath
 * @param {unknown} newPath
 */
export function renameSync(oldPath, newPath) {
  operations.move(pathOf(oldPath, "oldPath"), pathOf(newPath, "newPath"));
}

/** @param {unknown} path */
export function unlinkSync(path) {
  operations.remove("unlink", pathOf(path));
}

/**
 * @param {unknown} folder
 * @param {unknown} [options]
 */
export function rmdirSync(folder, options) {
  const path = pathOf(folder);
  const isTree =
    switchOf(removalOptions(options), "recursive") && byRequest.stat("lstat", path, false, false)?.isDirectory();
  if (isTree) operations.rm(path, false, true);
  else operations.remove("rmdir", path);
}

/**
 * @param {unknown} path
 * @param {unknown} [options]
 */
export function rmSync(path, options) {
  const given = removalOptions(options);
  operations.rm(pathOf(path), switchOf(given, "force"), switchOf(given, "recursive"));
}

/** @param {any} options a number is the index that `forEach` passes */
function removalOptions(options) {
  if (options === undefined || typeof options === "number") return {};
  expectObject("options", options);
  checkInteger("options.retryDelay", options.retryDelay ?? 0, 0, 2 ** 31 - 1);
  checkInteger("options.maxRetries", options.maxRetries ?? 0, 0, 2 ** 32 - 1);
  return options;
}
