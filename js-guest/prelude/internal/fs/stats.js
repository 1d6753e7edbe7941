// What `stat` returns, made from the host's metadata.

import { constants } from "./constants.js";
import { Entry } from "./entry.js";

/** @typedef {Record<string, any>} Metadata */

/** @type {Record<string, number>} */
const TYPE_BITS = { file: constants.S_IFREG, folder: constants.S_IFDIR, link: constants.S_IFLNK, other: 0 };

/** The host's name for each time. */
const TIMES = { atime: "accessed", mtime: "modified", ctime: "changed", birthtime: "created" };

export class Stats extends Entry {
  /** @param {Metadata} metadata */
  constructor({ kind, size, mode, inode, links, accessed, modified, changed, created }) {
    super(kind);
    this.dev = 0;
    this.mode = mode | (TYPE_BITS[kind] ?? 0);
    this.nlink = links;
    this.uid = 0;
    this.gid = 0;
    this.rdev = 0;
    this.blksize = 4096;
    this.ino = inode;
    this.size = size;
    this.blocks = Math.ceil(size / 512);
    this.atimeMs = accessed[0] * 1e3 + accessed[1] / 1e6;
    this.mtimeMs = modified[0] * 1e3 + modified[1] / 1e6;
    this.ctimeMs = changed[0] * 1e3 + changed[1] / 1e6;
    this.birthtimeMs = created[0] * 1e3 + created[1] / 1e6;
  }
}

export class BigIntStats extends Entry {
  /** @param {Metadata} metadata */
  constructor(metadata) {
    super(metadata.kind);
    for (const [field, value] of Object.entries(new Stats(metadata))) {
      Reflect.set(this, field, BigInt(Math.floor(value)));
    }
    for (const [time, name] of Object.entries(TIMES)) {
      const [seconds, nanoseconds] = metadata[name];
      const exact = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
      Object.assign(this, { [`${time}Ms`]: exact / 1_000_000n, [`${time}Ns`]: exact });
    }
  }
}

// Most callers want none of the four dates, so each is made when it is first read.
for (const time of Object.keys(TIMES)) {
  const date = {
    /** @this {Metadata} */
    get() {
      const value = new Date(Math.round(Number(this[`${time}Ms`])));
      date.set.call(this, value);
      return value;
    },
    /** @type {(this: Metadata, value: Date) => void} */
    set(value) {
      Reflect.defineProperty(this, time, { value, writable: true, enumerable: true, configurable: true });
    },
    configurable: true,
    enumerable: true,
  };
  Object.defineProperty(Stats.prototype, time, date);
  Object.defineProperty(BigIntStats.prototype, time, date);
}

/**
 * @param {Metadata} metadata
 * @param {unknown} bigint
 */
export function statsOf(metadata, bigint) {
  return bigint ? new BigIntStats(metadata) : new Stats(metadata);
}
