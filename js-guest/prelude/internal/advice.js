// What to add to an uncaught error that came of using something that the sandbox lacks.
//
// What is listed here stays undefined, so that a program that tests for it takes its other path.

import { performance } from "../globals/performance.js";
import { process } from "../globals/process.js";
import { crypto, ONLY_RANDOMNESS } from "../web/crypto.js";
import { builtIn } from "./modules/built-ins.js";

/** Globals of other runtimes. */
const MISSING_GLOBALS = {
  "there is no web page; use console.log for output and fs for storage": "alert document localStorage prompt window",
  "there are no sockets; use fetch": "EventSource WebSocket XMLHttpRequest",
  "it runs one thread of JavaScript; put other code in a plugin": "Atomics BroadcastChannel WebAssembly Worker",
  "use fs, fetch and process, as in Node": "Bun Deno",
};

/** @type {Record<string, [find: () => unknown, advice: string]>} objects with fewer members than Node's, by usual name */
const PARTIAL = {
  "process.stdout": [() => process.stdout, "it is not a terminal; test isTTY first"],
  "process.stderr": [() => process.stderr, "it is not a terminal; test isTTY first"],
  crypto: [() => crypto, ONLY_RANDOMNESS],
  fs: [() => builtIn("fs"), "print Object.keys(fs) to see what it has"],
  performance: [() => performance, "use its now, mark and measure"],
  process: [() => process, "it knows nothing of the machine; print Object.keys(process) to see what it has"],
  require: [() => Reflect.get(globalThis, "require"), "the loader takes no hooks, and needs none for TypeScript"],
  zlib: [() => builtIn("zlib"), "it has gzip, deflate and Brotli"],
  util: [() => builtIn("util"), "print Object.keys(util) to see what it has"],
};

const MEMBER_IN_USE = new RegExp(String.raw`(?<![\w$.])(${Object.keys(PARTIAL).join("|")})\.(\w+)(?=[.([])`, "g");

/**
 * @param {unknown} thrown
 * @param {string} line the source that threw it
 * @returns {string[]}
 */
export function adviceOn(thrown, line) {
  if (thrown instanceof SyntaxError && /^Could not find export .* in module 'node:/.test(thrown.message)) {
    return ["The sandbox has only part of that module; import all of it, and print Object.keys of it to see which"];
  }
  // The engine does not say what was not a function, so the line has to.
  if (thrown instanceof TypeError && /^not (a function|a constructor|an object)|of undefined$/.test(thrown.message)) {
    return [...line.matchAll(MEMBER_IN_USE)].flatMap(([used, owner = "", member = ""]) => {
      const [find, advice] = PARTIAL[owner] ?? [];
      return member in Object(find?.()) ? [] : [`${used} is not available in the sandbox: ${advice}`];
    });
  }
  const [, name] = (thrown instanceof ReferenceError && /^(\w+) is not defined$/.exec(thrown.message)) || [];
  return Object.entries(MISSING_GLOBALS)
    .filter(([, names]) => name !== undefined && names.split(" ").includes(name))
    .map(([advice]) => `${name} is not available in the sandbox: ${advice}`);
}
