// The module `constants`, which is the old home of `os.constants` and `fs.constants`.

import { constants as fs } from "../internal/fs/constants.js";
import { constants as os } from "../internal/os-constants.js";

export default Object.freeze({ ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs });
