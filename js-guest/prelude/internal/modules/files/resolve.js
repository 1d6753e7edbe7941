// Finds the file that a specifier means, and says why there is none.

import native from "../../../native.js";
import { toolError } from "../../call.js";
import { coded } from "../../checks.js";
import { program } from "../../program.js";
import { ROOT } from "../../root.js";
import { builtInName } from "../built-ins.js";

/** @import { Format, Resolved } from "../../../computed.js" */

/** @typedef {{ path: string, format: Format, builtIn?: undefined }} Found */

const IS_PATH = /^(\.\.?(\/|$)|\/)/;
const IMPORTABLE = /^\/(mnt|code)(\/|$)/;
/** TypeScript has its files named by what they would be compiled to. */
const COMPILED_EXTENSION = /\.([cm]?)js$/;

/** @type {Map<string, Found>} */
const found = new Map();

/**
 * @param {string} specifier
 * @param {string} importer a file's path
 * @param {boolean} isImport whether it is for `import`, and not for `require`
 * @returns {Found | { builtIn: string }}
 */
export function resolve(specifier, importer, isImport) {
  const folder = importer.slice(0, importer.lastIndexOf("/")) || "/";
  const key = `${isImport}\0${folder}\0${specifier}`;
  const known = found.get(key);
  if (known !== undefined) return known;

  const notFound = isImport ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND";
  /** @param {string} advice */
  const missing = (advice) => coded(Error, notFound, `Cannot find module '${specifier}': ${advice}`);
  if (specifier.startsWith("node:"))
    throw Object.assign(missing("the sandbox lacks this part of Node"), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
  if (program.isPlugin) throw missing("a plugin is one file; bundle it with `nocturn plugin build`");
  if (specifier.startsWith("/") && !IMPORTABLE.test(specifier))
    throw missing(`only ${ROOT} and /code can be imported from`);

  const { path, format, builtIn, code, message, refusal } = search(specifier, folder, importer, isImport);
  if (path !== undefined) return /** @type {Found} */ (found.set(key, { path, format }).get(key));
  if (builtIn !== undefined)
    return { builtIn: builtInName(builtIn) ?? raise(missing("the sandbox lacks this part of Node")) };
  if (code) throw coded(code === "ERR_INVALID_MODULE_SPECIFIER" ? TypeError : Error, code, `${message}`);

  const [, toolCode = "", reason = ""] = /^error: (\w+)[^:]*: (.*)/s.exec(refusal ?? "") ?? [];
  const error = missing(adviceOn(specifier, importer, reason));
  if (toolCode !== "denied" && toolCode !== "unknown_tool") throw error;
  throw Object.assign(toolError(toolCode, `Cannot find module '${specifier}': ${reason}`), { code: notFound });
}

/**
 * @param {Error} error
 * @returns {never}
 */
function raise(error) {
  throw error;
}

/**
 * @param {string} specifier
 * @param {string} folder
 * @param {string} importer
 * @param {boolean} isImport
 * @returns {Resolved}
 */
function search(specifier, folder, importer, isImport) {
  const first = native.compute("resolve", { specifier, folder, import: isImport });
  if (first.message === undefined || first.code) return first;
  const instead = IS_PATH.test(specifier)
    ? COMPILED_EXTENSION.test(specifier) && { specifier: specifier.replace(COMPILED_EXTENSION, ".$1ts"), folder }
    : isUnplaced(importer) && { specifier, folder: ROOT };
  const second = instead ? native.compute("resolve", { ...instead, import: isImport }) : first;
  return second.message === undefined || !IS_PATH.test(specifier) ? second : first;
}

/**
 * Such a file has no packages of its own, so it gets the root's.
 *
 * @param {string} importer
 */
function isUnplaced(importer) {
  return importer === program.path && !program.isPlaced;
}

/**
 * @param {string} specifier
 * @param {string} importer
 * @param {string} refusal why some place could not be looked at, or empty
 */
function adviceOn(specifier, importer, refusal) {
  const isPath = IS_PATH.test(specifier);
  if (isUnplaced(importer) && !specifier.startsWith("/")) {
    const pass = `${program.name} can import from its own folder only with --code DIR, or with a --mnt that holds it`;
    return isPath ? pass : `no such package is in ${ROOT}/node_modules, and ${pass}`;
  }
  if (refusal !== "") return refusal;
  if (!isPath) return `no such package is installed for ${importer}; install it with npm, under the root or --code DIR`;
  const depth = importer.split("/").length - 3;
  const leaves = (/^(\.\/)*((\.\.(\/|$))*)/.exec(specifier)?.[2]?.match(/\.\./g)?.length ?? 0) > depth;
  return leaves
    ? `it is outside what ${importer} can reach; give a wider --mnt or --code`
    : `imported from ${importer}`;
}
