// `Dirent`.

/** @typedef {"file" | "folder" | "link" | "other"} Kind */

/** In the order of the constants `UV_DIRENT_*`. The host calls the last four "other". */
const KINDS = ["other", "file", "folder", "link", "pipe", "socket", "character", "block"];

export class Dirent {
  #kind;

  /**
   * @param {string | Uint8Array} name
   * @param {Kind | number} kind
   * @param {string} folder
   */
  constructor(name, kind, folder) {
    this.#kind = typeof kind === "number" ? KINDS[kind] : kind;
    this.name = name;
    this.parentPath = folder;
    this.path = folder;
  }

  isDirectory() {
    return this.#kind === "folder";
  }

  isFile() {
    return this.#kind === "file";
  }

  isSymbolicLink() {
    return this.#kind === "link";
  }

  isBlockDevice() {
    return this.#kind === "block";
  }

  isCharacterDevice() {
    return this.#kind === "character";
  }

  isFIFO() {
    return this.#kind === "pipe";
  }

  isSocket() {
    return this.#kind === "socket";
  }
}
