// The module `child_process`, which can be imported but not used.

import { NO_PROGRAMS, refused } from "../internal/refused/members.js";

const NAMES = `ChildProcess exec execFile execFileSync execSync fork spawn spawnSync`;

export default refused("child_process", NO_PROGRAMS, NAMES);
