// `glob`, which lists only the folders that a pattern can reach. As in Node, `**` skips dot files and follows no link.

import { GLOBSTAR } from "minimatch";
import { expectObject, expectType, wrongType } from "../checks.js";
import { compileGlob } from "../glob.js";
import { basename, dirname, isAbsolute, join, resolve } from "../path.js";
import { pathOf } from "./arguments.js";
import { Dirent } from "./entry.js";
import { operations } from "./operations.js";

/** @import { Kind } from "./entry.js" */
/** @typedef {string | RegExp | typeof GLOBSTAR} Step */

/** Any other failure is thrown, so that a program that may not look is not told that nothing matches. */
const NOTHING_THERE = ["EINVAL", "ELOOP", "ENAMETOOLONG", "ENOENT", "ENOTDIR"];

/** @type {(pattern: unknown, options?: any) => Generator<string | Dirent>} */
export function* matches(pattern, options = {}) {
  expectObject("options", options);
  const search = new Search(options);
  for (const text of patternsIn("patterns", pattern)) {
    for (const steps of compileGlob(text).set) {
      yield* text[0] === "/" ? search.walk("/", "folder", steps.slice(1)) : search.walk(".", "folder", steps);
    }
  }
}

class Search {
  #folder;
  #givesEntries;
  /** @type {(path: string, kind: Kind, isSwept: boolean) => unknown} */
  #excludes = () => false;
  /** @type {Set<string>} */
  #found = new Set();
  /** @type {Map<string, [name: string, kind: Kind][]>} */
  #listings = new Map();

  /** @param {{ cwd?: unknown, exclude?: any, withFileTypes?: unknown }} options */
  constructor({ cwd, exclude, withFileTypes }) {
    this.#folder = pathOf(cwd ?? ".", "options.cwd");
    this.#givesEntries = Boolean(withFileTypes);
    if (Array.isArray(exclude)) {
      const globs = patternsIn("options.exclude", exclude).map((text) => compileGlob(resolve(this.#folder, text)));
      this.#excludes = (path, kind) =>
        globs.some((glob) => glob.match(resolve(this.#folder, path) + (kind === "folder" ? "/" : "")));
    } else if (typeof exclude === "function") {
      // Node asks by name about what `**` passes, and by path about the rest.
      this.#excludes = (path, kind, isSwept) =>
        exclude(this.#shown(path, kind)) || (isSwept && !withFileTypes && exclude(basename(path)));
    } else if (exclude !== undefined && exclude !== null) {
      throw wrongType("options.exclude", "of type function or string[]", exclude);
    }
  }

  /** @type {(path: string, kind: Kind, steps: Step[]) => Generator<string | Dirent>} */
  *walk(path, kind, steps) {
    const [step, ...rest] = steps;
    if (step === undefined) {
      if (!this.#found.has(path)) yield this.#shown(path, kind);
      this.#found.add(path);
    } else if (step === "") {
      if (kind === "folder") yield* this.walk(path, kind, rest);
    } else if (kind === "file" || kind === "other") {
      return;
    } else if (step === GLOBSTAR) {
      yield* this.#sweep(path, kind, steps, rest);
    } else {
      for (const [name, childKind] of typeof step === "string" ? this.#lookUp(path, step) : this.#list(path)) {
        if (typeof step !== "string" && !step.test(name)) continue;
        const child = join(path, name);
        if (!this.#excludes(child, childKind, false)) yield* this.walk(child, childKind, rest);
      }
    }
  }

  /** @type {(path: string, kind: Kind, steps: Step[], rest: Step[]) => Generator<string | Dirent>} */
  *#sweep(path, kind, steps, rest) {
    yield* this.walk(path, kind, rest);
    for (const [name, childKind] of this.#list(path)) {
      if (name[0] === "." || (childKind !== "folder" && rest.length > 0)) continue;
      const child = join(path, name);
      if (!this.#excludes(child, childKind, true))
        yield* this.walk(child, childKind, childKind === "folder" ? steps : []);
    }
  }

  /** @param {string} path */
  #list(path) {
    return this.#listings.getOrInsertComputed(
      path,
      () => unlessMissing(() => operations.list("scandir", this.#whole(path))) ?? [],
    );
  }

  /** @type {(path: string, name: string) => [name: string, kind: Kind][]} */
  #lookUp(path, name) {
    if (name === "." || name === "..") return [[name, "folder"]];
    const listed = this.#listings.get(path);
    if (listed !== undefined) return listed.filter((entry) => entry[0] === name);
    const stats = unlessMissing(() => operations.stat("lstat", this.#whole(join(path, name)), false, true));
    if (stats === undefined) return [];
    return [
      [name, stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : stats.isFile() ? "file" : "other"],
    ];
  }

  /** @param {string} path */
  #whole(path) {
    return isAbsolute(path) ? path : join(this.#folder, path);
  }

  /** @type {(path: string, kind: Kind) => string | Dirent} */
  #shown(path, kind) {
    return this.#givesEntries ? new Dirent(basename(this.#whole(path)), kind, dirname(this.#whole(path))) : path;
  }
}

/** @type {(name: string, given: any) => string[]} */
function patternsIn(name, given) {
  if (!Array.isArray(given)) expectType(name, given, "string");
  else for (const [index, text] of given.entries()) expectType(`${name}[${index}]`, text, "string");
  return [given].flat();
}

/** @template T @param {() => T} look */
function unlessMissing(look) {
  try {
    return look();
  } catch (/** @type {any} */ error) {
    if (NOTHING_THERE.includes(error.code)) return undefined;
    throw error;
  }
}
