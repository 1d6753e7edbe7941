// The prelude's entry point: it defines the globals, and exports the hooks that the Rust side calls.
//
// All of the prelude is evaluated once, when the module is built. So nothing at the top level of any of its files may
// read the clock, draw a random number or call the host.

import { Buffer } from "./globals/buffer.js";
import { console, print } from "./globals/console.js";
import { installLocaleMethods, intl } from "./globals/intl.js";
import { stringify } from "./globals/json.js";
import { nocturn } from "./globals/nocturn.js";
import { performance } from "./globals/performance.js";
import { process } from "./globals/process.js";
import * as timers from "./globals/timers.js";
import { commonJs } from "./internal/program.js";
import { installSplit } from "./internal/split.js";
import { installStacks } from "./internal/stack.js";
import { refuseLastMatch } from "./internal/unsupported-idioms.js";
import native from "./native.js";
import * as web from "./web/index.js";

export { setConfig } from "./globals/nocturn.js";
export { emitExit } from "./globals/process.js";
export { useWholeFileTools } from "./internal/fs/whole-file-tools.js";
export { emitException, emitRejection } from "./internal/listeners.js";
export { addBuiltIn, resolveImport } from "./internal/modules.js";
export { callTool, findTools, listTools } from "./internal/plugin.js";
export { fillImportMeta, startPlugin, startScript, wrapForReturn } from "./internal/program.js";
export { cancelTimers, hasTicks, runTicks, runTimer } from "./internal/queues.js";
export { likelierError, report } from "./internal/report.js";
export { forgetCalls } from "./internal/started.js";

const globals = {
  Buffer,
  console,
  nocturn,
  performance,
  print,
  process,
  global: globalThis,
  Intl: intl,
  ...commonJs,
  ...timers,
  ...web,
};

for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

JSON.stringify = stringify;
Math.random = native.random;
installLocaleMethods();
installSplit();
installStacks();
refuseLastMatch();
