// The module `fs/promises`.

import * as promises from "../../internal/fs/promises.js";

export default { ...promises };
