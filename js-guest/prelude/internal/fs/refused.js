// The functions of `fs` that the sandbox lacks, each with what to do instead.

import { absent } from "../unavailable.js";

const NO_MODES = "a mode can be given only to what is new; pass { mode } to writeFile, open or mkdir";
const NO_OWNERS = "a program cannot change who owns a file; leave this call out";
const NO_LINKS = "a program can read and remove links, but not make them; use copyFileSync or cpSync";
const NO_WATCHING = "a script cannot wait for a change; look again with statSync";

export const chmod = absent("fs.chmod", NO_MODES);
export const fchmod = absent("fs.fchmod", NO_MODES);
export const chown = absent("fs.chown", NO_OWNERS);
export const fchown = absent("fs.fchown", NO_OWNERS);
export const lchown = absent("fs.lchown", NO_OWNERS);
export const link = absent("fs.link", NO_LINKS);
export const symlink = absent("fs.symlink", NO_LINKS);
export const statfs = absent("fs.statfs", "a program knows nothing of the disk; a write that does not fit fails");
export const watch = absent("fs.watch", NO_WATCHING);
export const watchFile = absent("fs.watchFile", NO_WATCHING);
