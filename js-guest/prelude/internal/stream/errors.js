// Makes readable-stream throw errors like Node's: of the plain classes, with a `code` of their own. The package takes
// its constructors from this table as it loads, so this file must run first.

import errors from "readable-stream/lib/ours/errors";
import { coded, invalidValue, wrongType } from "../checks.js";

const { codes } = errors;

/** @type {(code: string, make: (...args: any[]) => Error) => void} */
function define(code, make) {
  // The package uses these both with and without `new`.
  codes[code] = function construct(/** @type {unknown[]} */ ...args) {
    return make(...args);
  };
}

for (const [code, Original] of Object.entries(codes)) {
  define(code, (...args) => coded(Object.getPrototypeOf(Original), code, new Original(...args).message));
}

const anyWrongType = codes.ERR_INVALID_ARG_TYPE;
define("ERR_INVALID_ARG_TYPE", (name, expected, value) => {
  if (name === "chunk")
    return wrongType(name, "of type string or an instance of Buffer, TypedArray, or DataView", value);
  return anyWrongType(name, expected, value);
});
define("ERR_INVALID_ARG_VALUE", invalidValue);
define("ERR_ILLEGAL_CONSTRUCTOR", () => coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor"));

export { codes };
