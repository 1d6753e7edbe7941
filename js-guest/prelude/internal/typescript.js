// Turns a file of TypeScript into the JavaScript that runs in its place.

import native from "../native.js";
import { sourceMap } from "./sources.js";
import { syntaxError } from "./stack.js";

/**
 * @param {string} name the file's
 * @param {string} source
 * @param {boolean} isModule whether it is known to be an ES module
 * @param {boolean} [keepsImports] even those whose names it never uses
 */
export function transform(name, source, isModule, keepsImports = false) {
  const { code = "", bytes, error } = native.compute("typeScript", { module: isModule, keepsImports }, source);
  if (error !== undefined) throw syntaxError(error.message, { ...error, file: name });
  return { code, map: sourceMap([name], bytes) };
}
