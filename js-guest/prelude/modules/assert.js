// The module `assert`.

import { assert } from "../internal/assert/index.js";

export default assert;
