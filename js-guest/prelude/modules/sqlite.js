// The module `sqlite`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `DatabaseSync StatementSync backup`;

export default {
  ...refused("sqlite", "it has no database; keep data in a JSON file, or use a plugin", NAMES),
  constants: {},
};
