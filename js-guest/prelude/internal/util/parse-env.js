// `util.parseEnv`, which reads the text of a `.env` file.

import { expectType } from "../checks.js";

const ASSIGNMENT = /^[ \t]*(?:export +)?([^\s#=][^=\n]*?)[ \t]*=[ \t]*(?:(["'`])(.*?)\2[^\n]*|([^#\n]*))/gms;

/** @param {string} content */
export function parseEnv(content) {
  expectType("content", content, "string");
  /** @type {Map<string, string>} */
  const variables = new Map();
  for (const [, name = "", quote, quoted = "", bare] of content.replaceAll("\r", "").matchAll(ASSIGNMENT)) {
    variables.set(name, bare?.trim() ?? (quote === '"' ? quoted.replaceAll("\\n", "\n") : quoted));
  }
  return Object.fromEntries([...variables].sort(([a], [b]) => (a < b ? -1 : 1)));
}
