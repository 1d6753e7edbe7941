// The module `tty`. Only stdin can be a terminal, since the host escapes the control characters in output.

import { program } from "../internal/program.js";
import { absent } from "../internal/unavailable.js";

const ReadStream = absent("tty.ReadStream", "read process.stdin");
const WriteStream = absent("tty.WriteStream", "output is never a terminal; write to process.stdout");

// Packages ask the prototype whether to use colours, with no stream at hand.
Object.assign(WriteStream.prototype, {
  getColorDepth: () => 1,
  hasColors: (/** @type {unknown} */ count) => count === 2,
});

export default { isatty: (/** @type {unknown} */ fd) => fd === 0 && program.stdinIsTerminal, ReadStream, WriteStream };
