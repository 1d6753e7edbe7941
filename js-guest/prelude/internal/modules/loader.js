// The part of the loader that deals with files, which a program that imports none never loads.

import { library } from "../library.js";

/** @returns {typeof import("./files/index.js")} */
export function fileLoader() {
  return library("internal/modules/files/index.js");
}

/** @type {Set<string>} the names that QuickJS has for the files that were imported */
export const importedFiles = new Set();

/** @param {string} path an absolute one */
export function fileUrl(path) {
  return `file://${encodeURI(path).replace(/[?#]/g, encodeURIComponent)}`;
}
