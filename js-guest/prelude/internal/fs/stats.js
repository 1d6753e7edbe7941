// What `stat` returns, made from the host's metadata.

import { constants } from "./constants.js";

/** @typedef {Record<string, any>} Metadata */

/** @type {Record<string, number>} */
const TYPE_BITS = {
  file: constants.S_IFREG,
  folder: constants.S_IFDIR,
  link: constants.S_IFLNK,
  pipe: constants.S_IFIFO,
};

/** The host's name for each time. */
const TIMES = { atime: "accessed", mtime: "modified", ctime: "changed", birthtime: "created" };

/** Its methods go by `mode`, since packages make one of their own and copy the fields to it. */
class StatsBase {
  isDirectory() {
    return typeOf(this) === constants.S_IFDIR;
  }

  isFile() {
    return typeOf(this) === constants.S_IFREG;
  }

  isSymbolicLink() {
    return typeOf(this) === constants.S_IFLNK;
  }

  isBlockDevice() {
    return typeOf(this) === constants.S_IFBLK;
  }

  isCharacterDevice() {
    return typeOf(this) === constants.S_IFCHR;
  }

  isFIFO() {
    return typeOf(this) === constants.S_IFIFO;
  }

  isSocket() {
    return typeOf(this) === constants.S_IFSOCK;
  }
}

/** @param {any} stats */
const typeOf = (stats) => Number(stats.mode) & constants.S_IFMT;

const FIELDS = "dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs".split(" ");

/** It is no class, since old code calls it without `new`. @param {...unknown} values */
export function Stats(...values) {
  const stats = Object.create((new.target ?? Stats).prototype);
  for (const [index, field] of FIELDS.entries()) stats[field] = values[index];
  return stats;
}
Object.setPrototypeOf(Stats.prototype, StatsBase.prototype);

/** @type {(metadata: Metadata) => StatsBase & Metadata} */
function plainStats({ kind, size, mode, inode, links, accessed, modified, changed, created }) {
  return /** @type {any} */ ({
    __proto__: Stats.prototype,
    dev: 0,
    mode: mode | (TYPE_BITS[kind] ?? 0),
    nlink: links,
    uid: 0,
    gid: 0,
    rdev: 0,
    blksize: 4096,
    ino: inode,
    size,
    blocks: Math.ceil(size / 512),
    atimeMs: accessed[0] * 1e3 + accessed[1] / 1e6,
    mtimeMs: modified[0] * 1e3 + modified[1] / 1e6,
    ctimeMs: changed[0] * 1e3 + changed[1] / 1e6,
    birthtimeMs: created[0] * 1e3 + created[1] / 1e6,
  });
}

class BigIntStats extends StatsBase {
  /** @param {Metadata} metadata */
  constructor(metadata) {
    super();
    for (const [field, value] of Object.entries(plainStats(metadata))) {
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
  return bigint ? new BigIntStats(metadata) : plainStats(metadata);
}
