// The module `domain`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `Domain create createDomain`;

export default { ...refused("domain", "use try and catch, or process.on('uncaughtException')", NAMES), active: null };
