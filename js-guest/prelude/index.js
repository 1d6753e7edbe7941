// The prelude's entry point: it defines the globals, and exports the hooks that the Rust side calls.
//
// This file and all that it imports are evaluated once, when the module is built. So nothing at the top level of any of
// them may read the clock, draw a random number or call the host. `internal/library.js` loads the other files.

import { Buffer } from "./globals/buffer.js";
import { console, print } from "./globals/console.js";
import { stringify } from "./globals/json.js";
import { installLastMatch } from "./globals/last-match.js";
import { installLocaleMethods } from "./globals/locale-methods.js";
import { nocturn } from "./globals/nocturn.js";
import { performance } from "./globals/performance.js";
import { process } from "./globals/process.js";
import { defineLazily, library } from "./internal/library.js";
import { loadedBuiltIns } from "./internal/modules/built-ins.js";
import { commonJsGlobals } from "./internal/modules/commonjs.js";
import { installSplit } from "./internal/split.js";
import { installStacks } from "./internal/stack.js";
import * as timers from "./internal/timer-globals.js";
import buffer from "./modules/buffer.js";
import fsPromises from "./modules/fs/promises.js";
import fs from "./modules/fs.js";
import path from "./modules/path.js";
import util from "./modules/util.js";
import native from "./native.js";
import * as web from "./web/index.js";

export { emitExit } from "./globals/process.js";
export * from "./internal/entry.js";
export { emitException, emitRejection } from "./internal/listeners.js";
export { showValue } from "./internal/model-script.js";
export { compileFile } from "./internal/modules/compile.js";
export { codeOfImport, declareBuiltIns, fillImportMeta, resolveImport } from "./internal/modules/es.js";
export { callTool, findTools, listTools } from "./internal/plugin.js";
export { cancelTimers, hasTicks, runTicks, runTimer } from "./internal/queues.js";
export { report } from "./internal/report.js";

/** @type {Record<string, string[]>} the globals that are loaded when they are first read, by the file that exports them */
const LAZY_GLOBALS = {
  "globals/navigator.js": ["navigator"],
  "internal/performance/classes.js": [
    ...["PerformanceEntry", "PerformanceMark", "PerformanceMeasure"],
    ...["PerformanceObserver", "PerformanceObserverEntryList"],
  ],
  "web/message-channel.js": ["MessageChannel", "MessageEvent", "MessagePort"],
  "internal/crypto/subtle.js": ["CryptoKey", "SubtleCrypto"],
  "web/compression.js": ["CompressionStream", "DecompressionStream"],
  "web/crypto.js": ["Crypto"],
  "web/streams.js": [
    ...["ByteLengthQueuingStrategy", "CountQueuingStrategy", "TransformStream", "TransformStreamDefaultController"],
    ...["ReadableStream", "ReadableStreamDefaultController", "ReadableStreamDefaultReader"],
    ...["ReadableByteStreamController", "ReadableStreamBYOBReader", "ReadableStreamBYOBRequest"],
    ...["WritableStream", "WritableStreamDefaultController", "WritableStreamDefaultWriter"],
  ],
  "web/text-streams.js": ["TextDecoderStream", "TextEncoderStream"],
  "internal/locale/intl.js": ["Intl"],
};

const globals = {
  Buffer,
  console,
  nocturn,
  performance,
  print,
  process,
  global: globalThis,
  ...commonJsGlobals,
  ...timers,
  ...web,
};

for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

for (const [file, names] of Object.entries(LAZY_GLOBALS)) {
  for (const name of names) defineLazily(globalThis, name, () => library(file)[name], false);
}

for (const [name, module] of Object.entries({ buffer, fs, "fs/promises": fsPromises, path, process, util })) {
  loadedBuiltIns.set(name, module);
}

JSON.stringify = stringify;
Math.random = native.random;
installLocaleMethods();
installSplit();
installStacks();
installLastMatch();
