// `require` of a file.

import native from "../../../native.js";
import { coded } from "../../checks.js";
import { resolve as resolvePath } from "../../path.js";
import { program } from "../../program.js";
import { builtIn } from "../built-ins.js";
import { cache, Module, mainModule } from "../commonjs.js";
import { prepared } from "../es.js";
import { prepareFile } from "./import.js";
import { nested } from "./limits.js";
import { readCode, readJson } from "./read.js";
import { resolve } from "./resolve.js";

/** @import { CompiledFile } from "./read.js" */
/** @import { Found } from "./resolve.js" */

/** @type {Map<string, CompiledFile>} by path, those that were read for their exports' names and have yet to run */
export const readAhead = new Map();

/**
 * @param {string} specifier
 * @param {string} importer
 * @param {Module} parent
 */
export function requireFile(specifier, importer, parent) {
  const found = resolve(specifier, importer, false);
  return found.builtIn === undefined ? load(found, parent) : builtIn(found.builtIn);
}

/**
 * @param {string} specifier
 * @param {string} importer
 * @param {string[]} [folders] to start from instead of the importer's
 * @returns {string}
 */
export function resolveForRequire(specifier, importer, folders = []) {
  const [folder, ...rest] = folders;
  try {
    const found = resolve(specifier, folder === undefined ? importer : `${resolvePath(folder)}/`, false);
    return found.builtIn ?? found.path;
  } catch (error) {
    if (rest.length === 0) throw error;
    return resolveForRequire(specifier, importer, rest);
  }
}

/**
 * What the file exports. It runs unless it is in the cache.
 *
 * @param {Found} found
 * @param {Module} [parent]
 */
export function load(found, parent) {
  const { path } = found;
  const known = path === program.path && !program.isModule ? mainModule : cache[path];
  if (known?.loaded === false && prepared.has(path)) throw cycle(path);
  if (known !== undefined) return known.exports;
  const module = new Module(path, parent);
  cache[path] = module;
  try {
    nested(path, () => run(found, module));
  } catch (error) {
    delete cache[path];
    parent?.children.splice(parent.children.lastIndexOf(module), 1);
    throw error;
  }
  module.loaded = true;
  return module.exports;
}

/**
 * @param {Found} found
 * @param {Module} module
 */
function run(found, module) {
  const { path, format } = found;
  if (format === "json") return void Object.assign(module, { exports: readJson(path) });
  const file = path === program.path || prepared.has(path) ? undefined : (readAhead.get(path) ?? readCode(found));
  readAhead.delete(path);
  if (file === undefined || file.isModule)
    return void Object.assign(module, { exports: requireModule(found, file, module) });
  native.runBytecode(file.bytecode).call(module.exports, module.exports, module.require, module, path, module.path);
}

/**
 * @param {Found} found
 * @param {CompiledFile | undefined} file
 * @param {Module} module
 */
function requireModule(found, file, module) {
  const name = prepareFile(found, file);
  if (importsRunningFile(name, module.parent?.filename)) throw cycle(found.path);
  const exports = native.importNow(name);
  if (exports === undefined) {
    const message = `Cannot require() the ES module ${found.path}, which waits at its top level; use import()`;
    throw coded(Error, "ERR_REQUIRE_ASYNC_MODULE", message);
  }
  if ("module.exports" in exports) return exports["module.exports"];
  return "default" in exports && !("__esModule" in exports) ? markedAsModule(exports) : exports;
}

/** @param {string} path */
function cycle(path) {
  return coded(Error, "ERR_REQUIRE_CYCLE_MODULE", `Cannot require() the ES module ${path} in a cycle; use import()`);
}

/**
 * Compiled code tells a default export from a plain value by `__esModule`, which Node therefore adds.
 *
 * @param {Record<string, unknown>} exports
 */
function markedAsModule(exports) {
  const marked = Object.create(null, {
    __esModule: { value: true, enumerable: true },
    [Symbol.toStringTag]: { value: "Module" },
  });
  for (const key of Object.keys(exports))
    Object.defineProperty(marked, key, { get: () => exports[key], enumerable: true });
  return marked;
}

/**
 * QuickJS cannot link a module to one that is in the middle of running.
 *
 * @param {string} name
 * @param {string | undefined} requirer
 */
function importsRunningFile(name, requirer) {
  const reached = new Set([name]);
  for (const next of reached) {
    const path = next.replace(/^commonjs:/, "");
    if (next === program.name || path === requirer || (next !== path && cache[path]?.loaded === false)) return true;
    for (const imported of prepared.get(next)?.imports.values() ?? []) reached.add(imported);
  }
  return false;
}
