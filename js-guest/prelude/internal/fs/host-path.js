// Spells a program's path as the host takes it. The host keeps a path inside the folder that it starts in, so one that
// climbs from one of those folders to another has to start from the second.

import native from "../../native.js";
import { fromWorkingDirectory, ROOT } from "../root.js";
import { fsError, NOT_FOUND } from "./errors.js";

const TOP_FOLDERS = [ROOT, "/tmp", "/code"];

/**
 * The other arguments are for the error if the path is empty, which the host would take for the root.
 *
 * @param {string} path
 * @param {string} syscall
 * @param {string} [shown] the paths that the error names, if the call has two
 * @param {string} [dest]
 */
export function hostPath(path, syscall, shown, dest) {
  if (path === "") throw fsError(NOT_FOUND, syscall, shown ?? path, dest);
  const whole = fromWorkingDirectory(path);
  return whole.includes("..") || whole.startsWith("/.") ? fromLastTopFolder(whole) : whole;
}

/**
 * A path that ends anywhere else is left as it is, for the host to refuse.
 *
 * @param {string} path
 */
function fromLastTopFolder(path) {
  const names = (path[0] === "/" ? path : `${ROOT}/${path}`).split("/");
  let start = 0;
  let depth = 0;
  let hasGoneDown = false;
  for (const [index, name] of names.entries()) {
    if (name === "" || name === ".") continue;
    if (name !== "..") {
      if (depth === 0 && !TOP_FOLDERS.includes(`/${name}`)) return path;
      if (depth === 0) start = index;
      hasGoneDown = depth > 0;
      depth++;
    } else if (depth > 0) {
      if (depth === 1 && hasGoneDown && !isTopFolder(`/${names.slice(start, index).join("/")}`)) return path;
      depth--;
    }
  }
  const hasStayed = path[0] !== "/" && start === 1;
  return depth === 0 || hasStayed ? path : `/${names.slice(start).join("/")}`;
}

/**
 * Only the host can tell, since `link/..` need not be the folder that holds the link.
 *
 * @param {string} path
 */
function isTopFolder(path) {
  return TOP_FOLDERS.includes(native.file({ op: "realPath", path }).path);
}
