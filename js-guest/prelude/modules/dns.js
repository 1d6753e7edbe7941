// The module `dns`, which can be imported but not used.

import { dns } from "../internal/refused/dns.js";

export default { ...dns, ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8, promises: dns };
