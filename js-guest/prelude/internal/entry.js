// Starts a program: what it knows of itself, and the ways in which its entry file may be read.

import { setConfig } from "../globals/nocturn.js";
import { process } from "../globals/process.js";
import native from "../native.js";
import { updateTimeZone } from "./environment.js";
import { useWholeFileTools } from "./fs/whole-file-tools.js";
import { fitModelScript, keepValue } from "./model-script.js";
import { builtInName } from "./modules/built-ins.js";
import { mainModule, placeMainModule } from "./modules/commonjs.js";
import { basename, dirname } from "./path.js";
import { program } from "./program.js";
import { likelierError } from "./report.js";
import { ROOT } from "./root.js";
import { sources } from "./sources.js";
import { forgetCalls } from "./started.js";
import { transform } from "./typescript.js";

/**
 * The input of the guest's exports, which its README describes.
 *
 * @typedef {object} Request
 * @property {string} name
 * @property {string} source
 * @property {string} [language]
 * @property {string | null} [path]
 * @property {boolean} [isFile]
 * @property {string[]} [argv]
 * @property {Record<string, string>} [env]
 * @property {Record<string, string>} [config]
 * @property {boolean} [node]
 * @property {boolean} [showsValue]
 * @property {boolean} [mayBeTypescript]
 * @property {boolean} [isKept]
 * @property {string} [zone]
 * @property {boolean} [stdinIsTerminal]
 * @property {boolean} [wholeFileTools]
 */

const WRAPPER = "(async function () {";

/** Spares most scripts being parsed twice. */
const MAY_LOAD_FILE = /\b(import|require)\s*\((?!\s*["'`](node:)?(buffer|fs|fs\/promises|path|process|util)["'`])/;

/** What is compiled. */
let code = "";
/** @type {import("./sources.js").Source} */
let source = {};
let runs = 0;
let isKept = false;
let showsValue = false;

/** @param {Request} request */
function start(request) {
  const { name, source: text, language, path, isFile, node } = request;
  const isTypeScript = language === "typescript";
  program.name = name;
  program.path = path ?? `/code/${basename(name)}`;
  program.isPlaced = typeof path === "string";
  program.isInNodeMode = node === true || isTypeScript;
  program.isModule = program.isInNodeMode && (/\.m[jt]s$/i.test(name) || (isFile === true && isInModulePackage()));
  const filename = program.isInNodeMode ? program.path : `${ROOT}/${basename(name)}`;
  placeMainModule(filename);
  Object.assign(globalThis, { __dirname: dirname(filename), __filename: filename });
  if (runs <= 1) process.argv.push("nocturn", filename);
  sources.set(name, source);
  source.text = code = text;
  if (isTypeScript) ({ code, map: source.map } = transform(name, text, program.isModule, isKept));
  if (showsValue) code = fitModelScript(name, source, code, request);
}

/** Whether a package.json makes the entry file an ES module. */
function isInModulePackage() {
  if (!program.isPlaced) return false;
  return native.compute("resolve", { specifier: program.path, folder: ROOT, import: true }).format === "module";
}

/** @param {Request} request */
export function startScript(request) {
  const { argv = [], env, stdinIsTerminal = false } = request;
  ({ isKept = false, showsValue = false } = request);
  // A stack may pass through the functions of a session's earlier runs.
  if (++runs > 1) request.name = request.name.replace(".", `-${runs}.`);
  source = {};
  process.exitCode = undefined;
  process._exiting = false;
  program.stdinIsTerminal = stdinIsTerminal;
  Object.assign(process.env, env);
  Object.assign(mainModule.require, { main: mainModule });
  startCall(request);
  start(request);
  if (!program.isModule)
    Object.defineProperty(process, "mainModule", { value: mainModule, writable: true, configurable: true });
  for (const argument of argv) process.argv.push(argument);
}

/** @param {Request} request */
export function startPlugin(request) {
  program.isPlugin = true;
  source.mayHaveInlineMap = true;
  setConfig(request.config);
  start(request);
}

/**
 * Takes up what may differ from one call of a kept instance to the next.
 *
 * @param {Request} request
 */
export function startCall({ wholeFileTools = false, zone }) {
  useWholeFileTools(wholeFileTools);
  forgetCalls();
  if (zone === program.zone) return;
  program.zone = zone;
  updateTimeZone();
}

/** A script's declarations are global, unless the files that it loads would then see them. */
export function sourceAsScript() {
  const isWrapped = !program.isPlugin && (program.isInNodeMode || isKept || mayLoadFiles());
  return program.isModule || isWrapped ? undefined : code;
}

function mayLoadFiles() {
  if (!(code.includes("require") || code.includes("import")) || !MAY_LOAD_FILE.test(code)) return false;
  return native.compute("requested", {}, code).some((name) => name === null || builtInName(name) === undefined);
}

/** @param {Error} [error] why it is no script, if that was tried */
export function sourceAsFunction(error) {
  if (program.isModule || (error !== undefined && error.message !== "return not in a function")) return undefined;
  source.shift = WRAPPER.length;
  return `${WRAPPER}${code.startsWith("#!") ? `//${code.slice(2)}` : code}\n})`;
}

/** @param {Function} body */
export function runWrapped(body) {
  const ended = body.call(program.isInNodeMode ? mainModule.exports : globalThis);
  return showsValue ? ended.then(keepValue) : ended;
}

/** @type {number | undefined} */
let shiftAsFunction;

export function sourceAsModule() {
  program.isModule = true;
  shiftAsFunction = source.shift;
  source.shift = 0;
  return code;
}

/**
 * @param {Error | undefined} asScript
 * @param {Error} asModule
 */
export function likelierEntryError(asScript, asModule) {
  if (asScript === undefined) return asModule;
  source.shift = shiftAsFunction;
  // This keeps its place, whatever the shift is afterwards.
  asScript.stack = `${asScript.stack}`;
  source.shift = 0;
  return likelierError(asScript, asModule);
}
