// What `Stats` and `Dirent` share, and `Dirent` itself.

/** @typedef {"file" | "folder" | "link" | "other"} Kind */

export class Entry {
  #kind;

  /** @param {Kind} kind */
  constructor(kind) {
    this.#kind = kind;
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
}

// The host does not tell these apart, and opens none of them.
for (const name of ["isBlockDevice", "isCharacterDevice", "isFIFO", "isSocket"]) {
  Object.defineProperty(Entry.prototype, name, { value: () => false, writable: true, configurable: true });
}

export class Dirent extends Entry {
  /**
   * @param {string | Uint8Array} name
   * @param {Kind} kind
   * @param {string} folder
   */
  constructor(name, kind, folder) {
    super(kind);
    this.name = name;
    this.parentPath = folder;
    this.path = folder;
  }
}
