// The functions of `fs/promises`. Each does its work at once, so that its caller is in the stack of its error.

import { library } from "../library.js";
import { modeOf, optionsOf, pathOf, throwIfAborted, unlessAborted } from "./arguments.js";
import { cpLater } from "./cp.js";
import { FileHandle, isChunks, writeChunks } from "./file-handle.js";
import { flagsOf, withoutReading } from "./flags.js";
import { habits } from "./habits.js";
import * as files from "./open-files.js";
import * as refused from "./refused.js";
import * as sync from "./sync.js";

export { constants } from "./constants.js";

/** @type {(work: Function) => (...args: unknown[]) => Promise<unknown>} */
const promised =
  (work) =>
  async (...args) =>
    work(...args);

export const access = promised(sync.accessSync);
export const chmod = promised(sync.chmodSync);
export const chown = promised(refused.chown);
export const copyFile = promised(sync.copyFileSync);
export const cp = promised(cpLater);
export const lchmod = promised(refused.chmod);
export const lchown = promised(refused.lchown);
export const link = promised(refused.link);
export const lstat = promised(sync.lstatSync);
export const lutimes = promised(sync.lutimesSync);
export const mkdir = promised(sync.mkdirSync);
export const mkdtemp = promised(sync.mkdtempSync);
export const opendir = promised(sync.opendirSync);
export const readdir = promised(sync.readdirSync);
export const readlink = promised(sync.readlinkSync);
export const realpath = promised(sync.realpathSync.native);
export const rename = promised(sync.renameSync);
export const rm = promised(sync.rmSync);
export const rmdir = promised(sync.rmdirSync);
export const stat = promised(sync.statSync);
export const statfs = promised(refused.statfs);
export const symlink = promised(refused.symlink);
export const truncate = promised(sync.truncateSync);
export const unlink = promised(sync.unlinkSync);
export const utimes = promised(sync.utimesSync);
export const watch = refused.watch;

/** @type {(path: unknown, flags?: unknown, mode?: unknown) => Promise<FileHandle>} */
export const open = async (path, flags, mode) => new FileHandle(sync.openSync(path, flags, mode));

/** @type {(file: unknown, options?: unknown) => Promise<unknown>} */
export async function readFile(file, options) {
  if (file instanceof FileHandle) return file.readFile(options);
  throwIfAborted(options);
  return unlessAborted(options, sync.readFileSync(file, options));
}

/** @type {(pattern: unknown, options?: unknown) => AsyncGenerator<unknown>} */
export async function* glob(pattern, options) {
  yield* library("internal/fs/glob.js").matches(pattern, options);
}

export const writeFile = writing(sync.writeFileSync, "w");
export const appendFile = writing(sync.appendFileSync, "a");

/**
 * @param {typeof sync.writeFileSync} writeWhole
 * @param {string} usualFlag
 * @returns {(file: unknown, data: unknown, options?: unknown) => Promise<void>}
 */
function writing(writeWhole, usualFlag) {
  return async (file, data, options) => {
    if (file instanceof FileHandle) return file.writeFile(data, options);
    throwIfAborted(options);
    if (!isChunks(data)) return unlessAborted(options, writeWhole(file, data, options));

    const given = optionsOf(options);
    const flags = withoutReading(flagsOf(given.flag || usualFlag));
    const opened = files.open(pathOf(file), flags, modeOf(given.mode), habits.makesFolders);
    try {
      await writeChunks(opened, data, given);
    } catch (error) {
      files.discard(opened);
      throw error;
    }
    files.close(opened);
  };
}
