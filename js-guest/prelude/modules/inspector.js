// The module `inspector`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `Session close open waitForDebugger`;

export default {
  ...refused("inspector", "there is no debugger; use console.log", NAMES),
  Network: {},
  NetworkResources: {},
  console: {},
  url: () => undefined,
};
