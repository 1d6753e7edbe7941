// `import` of a file.
//
// Everything that a module imports is found and compiled before QuickJS is given any of it, because QuickJS does not
// recover from a failure halfway through a cycle.

import native from "../../../native.js";
import { coded } from "../../checks.js";
import { program } from "../../program.js";
import { builtIn, builtInName } from "../built-ins.js";
import { commonJsGlobals } from "../commonjs.js";
import { prepareAdapter, prepareBuiltIn, prepared } from "../es.js";
import { fileUrl, importedFiles } from "../loader.js";
import { nested } from "./limits.js";
import { readCode } from "./read.js";
import { load, readAhead } from "./require.js";
import { resolve } from "./resolve.js";

/** @import { CompiledFile } from "./read.js" */
/** @import { Found } from "./resolve.js" */

/** @type {string[] | undefined} the modules that have been prepared for the import that is under way */
let added;

/**
 * The name of the module that `specifier` means, which is then ready for QuickJS.
 *
 * @param {string} specifier
 * @param {string} importer its name in QuickJS
 */
export function prepareImport(specifier, importer) {
  return allOrNothing(() => prepareSpecifier(specifier, pathOf(importer)));
}

/**
 * The same for a file.
 *
 * @param {Found} found
 * @param {CompiledFile} [file] if it has been read
 */
export function prepareFile(found, file) {
  return allOrNothing(() => prepare(found, "", file));
}

/**
 * @param {string} specifier
 * @param {string} importer its name in QuickJS
 */
export function resolveForImport(specifier, importer) {
  // A path need not lead anywhere.
  const url = /^(\.{0,2}\/|\w+:)/.test(specifier) && native.parseUrl(specifier, fileUrl(pathOf(importer)));
  if (url) return url.href;
  const found = resolve(specifier, pathOf(importer), true);
  return found.builtIn === undefined ? fileUrl(found.path) : `node:${found.builtIn}`;
}

/**
 * Code that is in no file, as that of `eval` is, imports as the entry file does.
 *
 * @param {string} importer
 */
function pathOf(importer) {
  return importedFiles.has(importer) ? (prepared.get(importer)?.path ?? importer) : program.path;
}

/** @param {() => string} work */
function allOrNothing(work) {
  added = [];
  try {
    return work();
  } catch (error) {
    for (const name of added) prepared.delete(name);
    throw error;
  }
}

/**
 * @param {string} specifier
 * @param {string} importer a path
 * @param {string} [text] the importer's
 */
function prepareSpecifier(specifier, importer, text) {
  const name = builtInName(specifier);
  if (name !== undefined) return prepareBuiltIn(name, text);
  const [path, query] = parseSpecifier(specifier);
  const found = resolve(path, importer, true);
  return found.builtIn === undefined ? prepare(found, query) : prepareBuiltIn(found.builtIn, text);
}

/**
 * A path in an import is a URL, whose query makes another instance of the same file.
 *
 * @param {string} specifier
 * @returns {[path: string, query: string]}
 */
function parseSpecifier(specifier) {
  const first = specifier[0];
  if (first === "." || first === "/") {
    const end = specifier.search(/[?#]|$/);
    return [decodeURIComponent(specifier.slice(0, end)), specifier.slice(end)];
  }
  if (!/^[a-z]+:/i.test(specifier) || specifier.startsWith("node:")) return [specifier, ""];
  const url = native.parseUrl(specifier, undefined);
  if (url?.protocol === "file:") return [decodeURIComponent(url.pathname), url.search + url.hash];
  const message = `Cannot import '${specifier.slice(0, 200)}': only files, packages and Node's modules can be imported`;
  throw coded(Error, "ERR_UNSUPPORTED_ESM_URL_SCHEME", message);
}

/**
 * @param {Found} found
 * @param {string} query
 * @param {CompiledFile} [given]
 * @returns {string}
 */
function prepare(found, query, given) {
  const { path, format } = found;
  const name = format === "commonjs" ? path : path + query;
  const adapter = `commonjs:${path}`;
  if (name === program.path && program.isModule) return program.name;
  if (prepared.has(name)) return name;
  if (prepared.has(adapter)) return adapter;

  const file = format === "json" ? undefined : (given ?? readAhead.get(name) ?? readCode(found, name));
  if (file === undefined || !file.isModule) {
    if (file !== undefined) readAhead.set(path, file);
    prepareAdapter(adapter, [...exportedNames(path, file, new Set())], () => load(found));
    return adapter;
  }
  hideCommonJsGlobals();
  const imports = new Map();
  prepared.set(name, { code: file.bytecode, imports, path });
  added?.push(name);
  nested(path, () => {
    for (const specifier of file.imports ?? []) imports.set(specifier, prepareSpecifier(specifier, path, file.text));
  });
  return name;
}

/**
 * A module that cannot be found passes on no names. Whether that matters shows when the file runs.
 *
 * @param {string} path
 * @param {CompiledFile | undefined} file
 * @param {Set<string>} seen
 * @returns {Set<string>}
 */
function exportedNames(path, file, seen) {
  seen.add(path);
  /** @param {string} specifier */
  const passedOn = (specifier) => {
    try {
      const name = builtInName(specifier);
      const found = name === undefined ? resolve(specifier, path, false) : { builtIn: name };
      if (found.builtIn !== undefined) return Object.keys(builtIn(found.builtIn));
      if (seen.has(found.path) || found.format === "json") return [];
      const other = readAhead.get(found.path) ?? readCode(found);
      readAhead.set(found.path, other);
      return [...nested(path, () => exportedNames(found.path, other, seen))];
    } catch {
      return [];
    }
  };
  return new Set([...(file?.names ?? []), ...(file?.reexports ?? []).flatMap(passedOn)]);
}

let areHidden = false;

/** The entry file has `require` and the like as globals. An imported ES module that tests for them must find none. */
function hideCommonJsGlobals() {
  if (areHidden) return;
  areHidden = true;
  for (const name of Object.keys(commonJsGlobals)) {
    const value = Reflect.get(globalThis, name);
    Reflect.defineProperty(globalThis, name, {
      get: () => (importedFiles.has(native.callerFile() ?? "") ? undefined : value),
      set: (value) => void Reflect.defineProperty(globalThis, name, { value, writable: true }),
    });
  }
}
