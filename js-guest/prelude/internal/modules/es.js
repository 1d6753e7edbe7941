// The hooks through which QuickJS finds and loads ES modules, and `import.meta`.
//
// A built-in module, a CommonJS file and a JSON file are each imported through an adapter: a module that is made up to
// export the value that `require` gives, and its properties.

import native from "../../native.js";
import { dirname } from "../path.js";
import { program } from "../program.js";
import { sources } from "../sources.js";
import { builtIn, builtInName, builtInNames, loadedBuiltIns } from "./built-ins.js";
import { mainModule } from "./commonjs.js";
import { fileLoader, fileUrl } from "./loader.js";

/**
 * A module that is ready for QuickJS, with all that it imports.
 *
 * @typedef {object} Prepared
 * @property {string | Uint8Array} code its source or its bytecode
 * @property {Map<string, string>} imports the name of the module that each of its specifiers means
 * @property {string} [path] its file's
 * @property {() => unknown[]} [load] for an adapter, the default export and then the others
 */

/** The empty module that every specifier means while a file is only being compiled. */
const STAND_IN = "nocturn:stand-in";
/** The importer in `native.importNow`, which names a module that is prepared. */
const BY_NAME = "nocturn:importer";

/** @type {Map<string, Prepared>} by name */
export const prepared = new Map();
/** @type {Set<string> | undefined} */
let collected;

/**
 * Does `compile`, and returns the specifiers that it met instead of loading them.
 *
 * @param {() => void} compile
 */
export function collectImports(compile) {
  prepared.set(STAND_IN, { code: "", imports: new Map() });
  collected = new Set();
  compile();
  return [...collected];
}

/**
 * @param {string} specifier
 * @param {string} importer
 */
export function resolveImport(specifier, importer) {
  if (collected?.add(specifier)) return STAND_IN;
  if (importer === BY_NAME) return specifier;
  const known = prepared.get(importer)?.imports.get(specifier);
  if (known !== undefined) return known;
  const name = builtInName(specifier);
  if (name !== undefined) return prepareBuiltIn(name, sources.get(importer)?.text);
  return fileLoader().prepareImport(specifier, importer);
}

/** @param {string} name */
export function codeOfImport(name) {
  return prepared.get(name)?.code;
}

/**
 * @param {object} meta
 * @param {string} name
 */
export function fillImportMeta(meta, name) {
  const { load, path = mainModule.filename } = prepared.get(name) ?? {};
  if (load !== undefined) return void Object.assign(meta, { load });
  const isEntry = name === program.name;
  Object.assign(meta, {
    dirname: dirname(path),
    filename: path,
    main: isEntry && !program.isPlugin,
    /** @param {string} specifier */
    resolve(specifier) {
      const known = builtInName(`${specifier}`);
      return known === undefined ? fileLoader().resolveForImport(`${specifier}`, name) : `node:${known}`;
    },
    url: fileUrl(path) + (isEntry ? "" : name.slice(path.length)),
  });
}

/**
 * Reading a lazy property loads its code. So an importer gets an adapter with only those that its text names.
 *
 * @param {string} name
 * @param {string} [text] the importer's
 */
export function prepareBuiltIn(name, text) {
  const value = builtIn(name);
  const { plain, lazy } = propertiesOf(name, value);
  const wantsAll = () => text === undefined || (text.includes("export") && /export\s*\*/.test(text));
  const wanted = lazy.length === 0 || wantsAll() ? lazy : lazy.filter((key) => text?.includes(key));
  const adapter = wanted.length === 0 ? `node:${name}` : `node:${name}?${wanted}`;
  if (!prepared.has(adapter)) prepareAdapter(adapter, [...plain, ...wanted], () => value);
  return adapter;
}

/** @type {Map<string, { plain: string[], lazy: string[] }>} */
const properties = new Map();

/**
 * As they were at first, since a lazy property becomes a plain one when it is read.
 *
 * @param {string} name
 * @param {object} value
 */
function propertiesOf(name, value) {
  /** @param {string} key */
  const kind = (key) => (Object.getOwnPropertyDescriptor(value, key)?.get ? "lazy" : "plain");
  const found = properties.get(name) ?? { plain: [], lazy: [], ...Object.groupBy(Object.keys(value), kind) };
  properties.set(name, found);
  return found;
}

/**
 * @param {string} name
 * @param {string[]} keys
 * @param {() => any} load
 */
export function prepareAdapter(name, keys, load) {
  const exported = ["default", ...keys.filter((key) => key !== "default" && key.isWellFormed())];
  const locals = exported.map((_, index) => `$${index}`);
  const list = exported.map((key, index) => `${locals[index]} as ${JSON.stringify(key)}`);
  prepared.set(name, {
    code: `const [${locals}] = import.meta.load(); export { ${list} };`,
    imports: new Map(),
    load() {
      const value = load();
      return exported.map((key, index) => (index === 0 ? value : ownValue(value, key)));
    },
  });
}

/**
 * As in Node, a getter that throws gives nothing.
 *
 * @param {any} value
 * @param {string} key
 */
function ownValue(value, key) {
  try {
    return Object.hasOwn(value, key) ? value[key] : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Takes the names of all built-in modules, and puts the adapters of those that are in the snapshot there too.
 *
 * @param {string[]} names
 */
export function declareBuiltIns(names) {
  for (const name of names) builtInNames.add(name);
  for (const name of loadedBuiltIns.keys()) native.importNow(prepareBuiltIn(name, ""));
}
