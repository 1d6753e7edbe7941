// Compiles one imported file. This runs in an instance of its own, whose output the host keeps for later runs.

import native from "../../native.js";
import { likelierError } from "../report.js";
import { sources } from "../sources.js";
import { userFrames } from "../stack.js";
import { transform } from "../typescript.js";
import { collectImports } from "./es.js";

/** @import { CompileRequest, Compiled } from "../../computed.js" */
/** @import { Source } from "../sources.js" */

const WRAPPER = "(function (exports, require, module, __filename, __dirname) {";

/**
 * A line of JSON, the table of the source map, and the bytecode.
 *
 * @param {CompileRequest} request
 * @param {string} text
 */
export function compileFile({ name, format, isTypeScript }, text) {
  try {
    const { code, map } = isTypeScript ? transform(name, text, format === "module") : { code: text, map: undefined };
    /** @type {Source} */
    const source = { map };
    sources.set(name, source);
    const { bytecode, ...compiled } = compile(name, code, format, source);
    const table = map ? new Uint8Array(map.table.buffer, map.table.byteOffset, map.table.byteLength) : undefined;
    return join({ ...compiled, shift: source.shift, tableLength: table?.length }, table, bytecode);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [{ line = 1, column = 1 } = {}] = userFrames(error);
    return join({ error: { message: error.message, line, column } });
  }
}

/**
 * As in Node, a file of no declared format is CommonJS unless it only parses as an ES module.
 *
 * @param {string} name
 * @param {string} code
 * @param {CompileRequest["format"]} format
 * @param {Source} source
 * @returns {Compiled & { bytecode?: Uint8Array }}
 */
function compile(name, code, format, source) {
  let asCommonJs;
  if (format !== "module") {
    try {
      source.shift = WRAPPER.length;
      const body = code.startsWith("#!") ? `//${code.slice(2)}` : code;
      const bytecode = native.compile(name, `${WRAPPER}${body}\n})`, false);
      return { bytecode, isModule: false, ...native.compute("commonJsExports", {}, code) };
    } catch (error) {
      if (format === "commonjs" || !(error instanceof SyntaxError)) throw error;
      // This keeps its place, whatever the shift is afterwards.
      error.stack = `${error.stack}`;
      asCommonJs = error;
    }
  }
  source.shift = 0;
  try {
    let bytecode;
    const imports = collectImports(() => {
      bytecode = native.compile(name, code, true);
    });
    return { bytecode, isModule: true, imports };
  } catch (error) {
    throw asCommonJs && error instanceof SyntaxError ? likelierError(asCommonJs, error) : error;
  }
}

/**
 * @param {Compiled} compiled
 * @param {Uint8Array} [table]
 * @param {Uint8Array} [bytecode]
 */
function join(compiled, table = new Uint8Array(), bytecode = new Uint8Array()) {
  const line = native.encodeUtf8(`${JSON.stringify(compiled)}\n`);
  const joined = new Uint8Array(line.length + table.length + bytecode.length);
  joined.set(line);
  joined.set(table, line.length);
  joined.set(bytecode, line.length + table.length);
  return joined;
}
