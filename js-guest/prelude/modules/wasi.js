// The module `wasi`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `WASI`;

export default refused(
  "wasi",
  "a script cannot load WebAssembly; run the module itself, with nocturn run FILE.wasm",
  NAMES,
);
