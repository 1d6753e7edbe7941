// The module `module`.

import { coded } from "../internal/checks.js";
import { builtInName, builtInNames } from "../internal/modules/built-ins.js";
import { cache, Module } from "../internal/modules/commonjs.js";
import { absent } from "../internal/unavailable.js";
import native from "../native.js";

/** @param {unknown} filename */
function createRequire(filename) {
  const text = `${filename}`;
  if (text.startsWith("/")) return new Module(text).require;
  const url = native.parseUrl(text, undefined);
  if (url?.protocol === "file:") return new Module(decodeURIComponent(url.pathname)).require;
  const expected = "a file URL object, file URL string, or absolute path string";
  throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument 'filename' must be ${expected}. Received '${text}'`);
}

export default Object.assign(Module, {
  _cache: cache,
  builtinModules: [...builtInNames].filter(builtInName),
  createRequire,
  isBuiltin: (/** @type {unknown} */ name) => typeof name === "string" && builtInName(name) !== undefined,
  Module,
  register: absent("module.register", "the loader takes no hooks, and needs none for TypeScript"),
});
