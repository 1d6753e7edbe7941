// The module `repl`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `REPLServer Recoverable isValidSyntax start writer`;

export default {
  ...refused("repl", "read lines with readline, and run them with eval", NAMES),
  REPL_MODE_SLOPPY: Symbol("repl-sloppy"),
  REPL_MODE_STRICT: Symbol("repl-strict"),
};
