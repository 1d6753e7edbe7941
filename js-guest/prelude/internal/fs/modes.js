// `chmod` cannot change a mode. It does accept the one that a file already has, which is how packages end a copy.

import { wrongType } from "../checks.js";
import { descriptorOf, fullModeOf, pathOf } from "./arguments.js";
import { fstatSync } from "./descriptors.js";
import { statSync } from "./metadata.js";
import * as refused from "./refused.js";

/** @type {(path: unknown, mode: unknown) => void} */
export function chmodSync(path, mode) {
  const file = pathOf(path);
  if (!hasMode(mode, () => statSync(file))) refused.chmod();
}

/** @type {(fd: unknown, mode: unknown) => void} */
export function fchmodSync(fd, mode) {
  const file = descriptorOf(fd);
  if (!hasMode(mode, () => fstatSync(file))) refused.fchmod();
}

/** @type {(mode: unknown, look: () => any) => boolean} */
function hasMode(mode, look) {
  if (mode === undefined || mode === null) throw wrongType("mode", "of type number", mode);
  const wanted = fullModeOf(mode) & 0o7777;
  try {
    return (look().mode & 0o7777) === wanted;
  } catch {
    // The refusal says more than the failure to look would.
    return false;
  }
}
