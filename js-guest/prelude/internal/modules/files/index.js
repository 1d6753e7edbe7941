// Importing files and packages. A program that imports only built-in modules never loads this folder.

export { prepareImport, resolveForImport } from "./import.js";
export { requireFile, resolveForRequire } from "./require.js";
