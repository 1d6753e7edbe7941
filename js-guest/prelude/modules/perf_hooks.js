// The module `perf_hooks`.

import { performance } from "../globals/performance.js";
import * as classes from "../internal/performance/classes.js";
import { refused } from "../internal/refused/members.js";

const NAMES = "Performance PerformanceResourceTiming createHistogram monitorEventLoopDelay";

export default {
  ...refused("perf_hooks", "use performance.now, mark and measure", NAMES),
  ...classes,
  constants: {},
  performance,
};
