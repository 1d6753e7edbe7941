// The module `test`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";
import { absent } from "../internal/unavailable.js";

const ADVICE = "there is no test runner; call assert from a plain script";
const NAMES = "after afterEach before beforeEach describe it only run skip suite test todo";

export default Object.assign(absent("test", ADVICE), refused("test", ADVICE, NAMES), {
  assert: refused("test.assert", ADVICE, "register"),
  mock: refused("test.mock", ADVICE, "fn getter method module reset restoreAll setter"),
  snapshot: refused("test.snapshot", ADVICE, "setDefaultSnapshotSerializers setResolveSnapshotPath"),
});
