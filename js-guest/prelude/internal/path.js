// The functions of the module `path`, for POSIX paths.

import { expectObject, expectType, wrongType } from "./checks.js";
import { workingDirectory } from "./root.js";

export const sep = "/";
export const delimiter = ":";

/** @param {string} path */
export function isAbsolute(path) {
  expectType("path", path, "string");
  return path.startsWith("/");
}

/** @param {string} path */
export function normalize(path) {
  const root = isAbsolute(path) ? "/" : "";
  const normal = `${root}${segments(path).join("/")}` || ".";
  return path.endsWith("/") && normal !== "/" ? `${normal}/` : normal;
}

/** @param {string[]} paths */
export function join(...paths) {
  for (const path of paths) expectType("path", path, "string");
  return normalize(paths.filter((path) => path !== "").join("/"));
}

/** @param {string[]} paths */
export function resolve(...paths) {
  let whole = "";
  for (let index = paths.length - 1; index >= 0 && whole[0] !== "/"; index--) {
    const path = paths[index];
    if (typeof path !== "string") throw wrongType(`paths[${index}]`, "of type string", path);
    if (path !== "") whole = `${path}/${whole}`;
  }
  return `/${segments(whole[0] === "/" ? whole : `${workingDirectory.path}/${whole}`).join("/")}`;
}

/**
 * @param {string} from
 * @param {string} to
 */
export function relative(from, to) {
  expectType("from", from, "string");
  expectType("to", to, "string");
  const start = segments(resolve(from));
  const end = segments(resolve(to));
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return start.slice(shared).fill("..").concat(end.slice(shared)).join("/");
}

/** @param {string} path */
export function dirname(path) {
  const { root, dir } = parse(path);
  return dir === "/" && path.startsWith("//") && basename(path) !== "" ? "//" : dir || root || ".";
}

/**
 * @param {string} path
 * @param {string} [suffix]
 */
export function basename(path, suffix = "") {
  expectType("suffix", suffix, "string");
  const { base } = parse(path);
  if (suffix === path) return "";
  return suffix !== base && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

/** @param {string} path */
export function extname(path) {
  return parse(path).ext;
}

/** @param {string} path */
export function parse(path) {
  const root = isAbsolute(path) ? "/" : "";
  let end = path.length;
  while (path[end - 1] === "/") end--;
  const start = end === 0 ? 0 : path.lastIndexOf("/", end - 1) + 1;
  const base = path.slice(start, end);
  const dot = base.lastIndexOf(".");
  const ext = dot > 0 && base !== ".." ? base.slice(dot) : "";
  const dir = start > 1 ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
export function format(parts) {
  return formatWith(sep, parts);
}

/** @type {(separator: string, parts: Partial<ReturnType<typeof parse>>) => string} */
export function formatWith(separator, parts) {
  expectObject("pathObject", parts);
  const { root, dir, base, name, ext } = parts;
  const folder = dir || root || "";
  const file = base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
  return folder === "" || folder === root ? `${folder}${file}` : `${folder}${separator}${file}`;
}

/** @param {unknown} path */
export function toNamespacedPath(path) {
  return path;
}

/**
 * The path's names, with `.` dropped and `..` applied.
 *
 * @param {string} path
 */
export function segments(path) {
  /** @type {string[]} */
  const names = [];
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== ".." || !path.startsWith("/")) names.push(name);
  }
  return names;
}
