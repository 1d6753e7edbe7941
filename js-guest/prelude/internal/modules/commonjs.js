// `module` and `require`.

import { coded, expectType } from "../checks.js";
import { dirname } from "../path.js";
import { program } from "../program.js";
import { ROOT } from "../root.js";
import { builtIn, builtInName } from "./built-ins.js";
import { fileLoader } from "./loader.js";

/** @type {Record<string, Module | undefined>} by path */
export const cache = Object.create(null);

export class Module {
  /**
   * @param {string} [id]
   * @param {Module} [parent]
   */
  constructor(id = "", parent) {
    this.id = id;
    this.path = dirname(id);
    /** @type {any} */
    this.exports = {};
    this.filename = id;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    this.paths = packageFolders(this.path);
    /** @type {Module | undefined} */
    this.parent = parent;
    this.require = requireFor(this);
    for (const name of ["parent", "require"]) Object.defineProperty(this, name, { enumerable: false });
    this.parent?.children.push(this);
  }
}

/** @param {string} folder */
function packageFolders(folder) {
  const names = folder.split("/");
  const ends = [...names.keys()].slice(1).filter((index) => names[index] !== "node_modules");
  return ends.reverse().map((index) => `${names.slice(0, index + 1).join("/")}/node_modules`);
}

/** @param {Module} module */
function requireFor(module) {
  /** The entry file imports from where it really is, whatever it is told. */
  const importer = () => (module.filename === mainModule.filename ? program.path : module.filename);

  /** @param {string} specifier */
  function require(specifier) {
    const name = builtInName(checked(specifier));
    return name === undefined ? fileLoader().requireFile(specifier, importer(), module) : builtIn(name);
  }

  /** @type {(specifier: string, options?: { paths?: string[] }) => string} */
  require.resolve = (specifier, options) =>
    builtInName(checked(specifier)) ? specifier : fileLoader().resolveForRequire(specifier, importer(), options?.paths);
  Object.assign(require.resolve, { paths: (/** @type {string} */ name) => (builtInName(name) ? null : module.paths) });
  require.cache = cache;
  return module.id === "." ? require : Object.assign(require, { main: mainIfCommonJs() });
}

/** @returns {Module | undefined} */
function mainIfCommonJs() {
  return program.isModule || program.isPlugin ? undefined : mainModule;
}

/** @param {string} specifier */
function checked(specifier) {
  expectType("id", specifier, "string");
  if (specifier !== "") return specifier;
  throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "The argument 'id' must be a non-empty string. Received ''");
}

/** The entry file's. An ES module has it too, as a global. */
export const mainModule = new Module(".");

export const commonJsGlobals = {
  __dirname: ROOT,
  __filename: "",
  exports: mainModule.exports,
  module: mainModule,
  require: mainModule.require,
};

/** @param {string} filename */
export function placeMainModule(filename) {
  mainModule.filename = filename;
  mainModule.path = dirname(filename);
  mainModule.paths = [`${mainModule.path}/node_modules`];
}
