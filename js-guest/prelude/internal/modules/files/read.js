// Reads a file that is imported, and has it compiled.

import native from "../../../native.js";
import { coded } from "../../checks.js";
import { checked } from "../../fs/errors.js";
import { closeAfter, readBuffer } from "../../fs/open-files.js";
import { sourceMap, sources } from "../../sources.js";
import { syntaxError } from "../../stack.js";
import { importedFiles } from "../loader.js";
import { count } from "./limits.js";

/** @import { Compiled } from "../../../computed.js" */
/** @import { Found } from "./resolve.js" */

/** @typedef {Compiled & { bytecode: Uint8Array, text: string }} CompiledFile */

/** @param {string} path */
function readText(path) {
  const { file, size, content } = checked(native.fileContent({ op: "readFile", path }, false), "open", path);
  const read = () => {
    count(path, size);
    return file === undefined ? new Uint8Array(content) : readBuffer(file, size);
  };
  return native.decodeDocument(file === undefined ? read() : closeAfter(file, read));
}

/** @param {string} path */
export function readJson(path) {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw error instanceof SyntaxError ? new SyntaxError(`${path}: ${error.message}`) : error;
  }
}

/**
 * @param {Found} found
 * @param {string} [name] for QuickJS
 * @returns {CompiledFile}
 */
export function readCode({ path, format }, name = path) {
  if (format === "addon") {
    const advice = "the sandbox runs no machine code; use a package that is written in JavaScript alone";
    throw coded(Error, "ERR_DLOPEN_DISABLED", `Cannot load the native addon ${path}: ${advice}`);
  }
  if (format === "wasm") {
    throw coded(TypeError, "ERR_UNKNOWN_FILE_EXTENSION", `Cannot import ${path}: run wasm as a plugin or a command`);
  }
  const text = readText(path);
  const compiled = compile({ name, format, isTypeScript: /\.[cm]?ts$/i.test(path) }, text);
  const { bytes = new Uint8Array(), error, shift, tableLength } = compiled;
  // A copy, so that the bytecode can be freed.
  const map = tableLength === undefined ? undefined : sourceMap([name], bytes.slice(0, tableLength));
  sources.set(name, { text: path.includes("/node_modules/") && !error ? undefined : text, shift, map });
  if (error !== undefined) throw syntaxError(error.message, { ...error, file: name });
  importedFiles.add(name);
  return { ...compiled, bytecode: bytes.subarray(tableLength ?? 0), text };
}

/**
 * @param {import("../../../computed.js").CompileRequest} request
 * @param {string} text
 */
function compile(request, text) {
  try {
    return native.compute("compile", request, text);
  } catch (error) {
    throw new Error(`Cannot compile ${request.name}: ${Object(error).message}`);
  }
}
