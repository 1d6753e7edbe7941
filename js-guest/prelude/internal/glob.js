// Glob patterns, as `path.matchesGlob` and `fs.glob` read them.

import { Minimatch } from "minimatch";
import { expectType } from "./checks.js";

/** @type {(pattern: string, platform?: "linux" | "win32") => Minimatch} */
export function compileGlob(pattern, platform = "linux") {
  const syntax = { nocomment: true, nonegate: true, windowsPathsNoEscape: true };
  return new Minimatch(pattern, { ...syntax, optimizationLevel: 2, platform });
}

/** @type {(path: string, pattern: string, platform: "linux" | "win32") => boolean} */
export function matchesGlob(path, pattern, platform) {
  expectType("path", path, "string");
  expectType("pattern", pattern, "string");
  return compileGlob(pattern, platform).match(path);
}
