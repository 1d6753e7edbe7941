// The functions of `fs` that the sandbox lacks, each with what to do instead.

import { checkInteger } from "../checks.js";
import { absent } from "../unavailable.js";
import { descriptorOf, pathOf } from "./arguments.js";

const NO_MODES = "a mode can be given only to what is new; pass { mode } to writeFile, open or mkdir";
const NO_OWNERS = "a program cannot change who owns a file; leave this call out";
const NO_LINKS = "a program can read and remove links, but not make them; use copyFileSync or cpSync";
const NO_DISK = "a program knows nothing of the disk; a write that does not fit fails";
const NO_WATCHING = "a script cannot wait for a change; look again with statSync";

/**
 * A mistake in the call is still the error that it is in Node.
 *
 * @type {(what: string, advice: string, check: (...args: unknown[]) => unknown) => (...args: unknown[]) => never}
 */
const absentAfter =
  (what, advice, check) =>
  (...args) => {
    check(...args);
    return absent(what, advice)();
  };

/** @type {(checkFile: (file: unknown) => unknown) => (...args: unknown[]) => void} */
const ownerOf = (checkFile) => (file, uid, gid) => {
  checkFile(file);
  checkInteger("uid", uid, -1, 2 ** 32 - 1);
  checkInteger("gid", gid, -1, 2 ** 32 - 1);
};

/** @type {(...names: string[]) => (...args: unknown[]) => unknown} */
const paths =
  (...names) =>
  (...args) =>
    names.map((name, index) => pathOf(args[index], name));

export const chmod = absent("fs.chmod", NO_MODES);
export const fchmod = absent("fs.fchmod", NO_MODES);
export const chown = absentAfter("fs.chown", NO_OWNERS, ownerOf(pathOf));
export const fchown = absentAfter("fs.fchown", NO_OWNERS, ownerOf(descriptorOf));
export const lchown = absentAfter("fs.lchown", NO_OWNERS, ownerOf(pathOf));
export const link = absentAfter("fs.link", NO_LINKS, paths("existingPath", "newPath"));
export const symlink = absentAfter("fs.symlink", NO_LINKS, paths("target", "path"));
export const statfs = absentAfter("fs.statfs", NO_DISK, paths("path"));
export const watch = absentAfter("fs.watch", NO_WATCHING, paths("filename"));
export const watchFile = absentAfter("fs.watchFile", NO_WATCHING, paths("path"));
