// The module `trace_events`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `createTracing getEnabledCategories`;

export default refused("trace_events", "use performance.mark and performance.measure", NAMES);
