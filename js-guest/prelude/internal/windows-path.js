// The functions of `path.win32`. They only work on text: no file of the sandbox's has such a path.

import { expectType } from "./checks.js";
import * as posix from "./path.js";
import { workingDirectory } from "./root.js";

export const sep = "\\";
export const delimiter = ";";

const DRIVE = /^[a-z]:/i;
const SHARE = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
const RESERVED = /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]):/i;

/** @param {string} path */
const forward = (path) => path.replaceAll("\\", "/");
/** @param {string} path */
const namesIn = (path) => path.split(sep).filter(Boolean);

/**
 * A path's drive, share or namespace, and the rest of it with forward slashes.
 *
 * @param {string} path
 */
function split(path) {
  const [whole, server, share] = SHARE.exec(path) ?? [];
  if (server === "." || server === "?") return { device: `\\\\${server}`, rest: forward(path.slice(3)) };
  if (whole) return { device: `\\\\${server}\\${share}`, rest: forward(path.slice(whole.length)) || "/" };
  const device = DRIVE.exec(path)?.[0] ?? "";
  return { device, rest: forward(path.slice(device.length)) };
}

/** @param {string} path */
export function isAbsolute(path) {
  expectType("path", path, "string");
  return /^([a-z]:)?[\\/]/i.test(path);
}

/** @param {string} path */
export function normalize(path) {
  expectType("path", path, "string");
  const reserved = RESERVED.exec(path)?.[0];
  if (reserved) return `.\\${reserved}${posix.segments(forward(path.slice(reserved.length))).join(sep)}`;
  const { device, rest } = split(path);
  const normal = posix.normalize(rest).replaceAll("/", sep);
  // What was relative must not come to name a drive.
  const needsDot = device === "" && rest[0] !== "/" && (DRIVE.test(normal) || /:(\/|$)/.test(rest));
  return needsDot ? `.\\${normal}` : device + normal;
}

/** @param {string[]} paths */
export function join(...paths) {
  for (const path of paths) expectType("path", path, "string");
  const parts = paths.filter((path) => path !== "");
  const whole = parts.join(sep);
  // Only the first part can make it a share.
  return normalize(/^[\\/]{2}[^\\/]/.test(parts[0] ?? "") ? whole : whole.replace(/^[\\/]+/, sep));
}

/** @param {string[]} paths */
export function resolve(...paths) {
  let device = "";
  let whole = "";
  for (let index = paths.length - 1; index >= -1 && !(device && whole[0] === "/"); index--) {
    const path = /** @type {string} */ (index < 0 ? workingDirectory.path : paths[index]);
    expectType(`paths[${index}]`, path, "string");
    const part = split(path);
    if (device && part.device && part.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= part.device;
    if (whole[0] !== "/" && part.rest !== "") whole = `${part.rest}/${whole}`;
  }
  return `${device}\\${posix.segments(whole).join(sep)}`;
}

/** @type {(from: string, to: string) => string} */
export function relative(from, to) {
  expectType("from", from, "string");
  expectType("to", to, "string");
  const target = resolve(to);
  const start = namesIn(resolve(from));
  const end = namesIn(target);
  let shared = 0;
  while (shared < start.length && start[shared]?.toLowerCase() === end[shared]?.toLowerCase()) shared++;
  if (shared === 0 && start.length > 0 && end.length > 0) return target;
  return start.slice(shared).fill("..").concat(end.slice(shared)).join(sep);
}

/** @param {any} path */
export function toNamespacedPath(path) {
  if (typeof path !== "string" || path === "") return path;
  const whole = resolve(path);
  if (whole.length <= 2) return path;
  if (/^\\\\[^?.]/.test(whole)) return `\\\\?\\UNC\\${whole.slice(2)}`;
  return DRIVE.test(whole) ? `\\\\?\\${whole}` : whole;
}

/** @param {string} path */
export function parse(path) {
  expectType("path", path, "string");
  const root = /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+|[a-z]:)?[\\/]?/i.exec(path)?.[0] ?? "";
  const rest = forward(path.slice(root.length));
  const { base, ext, name } = posix.parse(rest);
  const before = base === "" ? 0 : rest.lastIndexOf(base);
  return { root, dir: path.slice(0, root.length + Math.max(before - 1, 0)), base, ext, name };
}

/** @param {string} path */
export function dirname(path) {
  return parse(path).dir || ".";
}

/** @type {(path: string, suffix?: string) => string} */
export function basename(path, suffix = "") {
  expectType("suffix", suffix, "string");
  expectType("path", path, "string");
  return suffix === path ? "" : posix.basename(forward(path.replace(DRIVE, "")), suffix);
}

/** @param {string} path */
export function extname(path) {
  return posix.extname(basename(path));
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
export function format(parts) {
  return posix.formatWith(sep, parts);
}
