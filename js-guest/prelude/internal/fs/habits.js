// Where `fs` differs from Node's on purpose, to spare a short script some code.

import native from "../../native.js";
import { importedFiles } from "../modules/loader.js";
import { program } from "../program.js";

/** They are for the entry file alone, since a file that is imported was written for Node. */
function apply() {
  return !program.isInNodeMode && (importedFiles.size === 0 || isEntryFile(native.callerFile()));
}

/** @param {string | undefined} file none if a function of `fs` is itself a callback, which any file may have made it */
function isEntryFile(file) {
  return file !== undefined && !importedFiles.has(file);
}

export const habits = {
  /** `writeFile`, `appendFile`, `copyFile` and `rename` make the folders that are missing. */
  get makesFolders() {
    return apply();
  },
  /** `readFile` with no encoding gives a string if the file is UTF-8. */
  get readsText() {
    return apply();
  },
};
