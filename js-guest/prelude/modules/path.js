// The module `path`. The file tools' paths are POSIX paths on every system.

import { defineLazily, library } from "../internal/library.js";
import * as functions from "../internal/path.js";

const { formatWith, segments, ...shown } = functions;

const path = {
  ...shown,
  _makeLong: shown.toNamespacedPath,
  /** @type {(path: string, pattern: string) => boolean} */
  matchesGlob: (path, pattern) => library("internal/glob.js").matchesGlob(path, pattern, "linux"),
};

defineLazily(path, "win32", () => library("modules/path/win32.js").default);

export default Object.assign(path, { posix: path });
