// The module `dgram`, which can be imported but not used.

import { NO_SOCKETS, refused } from "../internal/refused/members.js";

const NAMES = `Socket createSocket`;

export default refused("dgram", NO_SOCKETS, NAMES);
