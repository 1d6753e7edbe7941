// The module `path/win32`.

import { library } from "../../internal/library.js";
import * as functions from "../../internal/windows-path.js";
import posix from "../path.js";

const path = {
  ...functions,
  _makeLong: functions.toNamespacedPath,
  /** @type {(path: string, pattern: string) => boolean} */
  matchesGlob: (path, pattern) => library("internal/glob.js").matchesGlob(path, pattern, "win32"),
  posix,
};

export default Object.assign(path, { win32: path });
