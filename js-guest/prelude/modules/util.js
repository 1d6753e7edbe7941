// The module `util`.

import { defineLazily, library } from "../internal/library.js";
import * as functions from "../internal/util/functions.js";

/** The names of the rest, by the file in `internal/util` that exports them. */
const LAZY = {
  equal: "isDeepStrictEqual",
  legacy: `_extend isArray isBoolean isBuffer isDate isError isFunction isNull isNullOrUndefined isNumber isObject
    isPrimitive isRegExp isString isSymbol isUndefined log`,
  mime: "MIMEParams MIMEType",
  "parse-args": "parseArgs",
  "parse-env": "parseEnv",
  rare: "aborted callbackify diff getCallSites styleText toUSVString transferableAbortController transferableAbortSignal",
  "system-errors": "getSystemErrorMap getSystemErrorMessage getSystemErrorName",
  types: "types",
};

const util = { ...functions };

for (const [file, names] of Object.entries(LAZY)) {
  for (const name of names.split(/\s+/)) defineLazily(util, name, () => library(`internal/util/${file}.js`)[name]);
}

export default util;
