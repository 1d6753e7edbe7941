// The module `test/reporters`, which can be imported but not used.

import { refused } from "../../internal/refused/members.js";

const NAMES = `dot junit lcov spec tap`;

export default refused("test/reporters", "there is no test runner; call assert from a plain script", NAMES);
