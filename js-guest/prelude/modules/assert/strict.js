// The module `assert/strict`.

import { assert } from "../../internal/assert/index.js";

export default assert.strict;
