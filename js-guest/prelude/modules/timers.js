// The module `timers`.

import { defineLazily } from "../internal/library.js";
import { builtIn } from "../internal/modules/built-ins.js";
import * as globals from "../internal/timer-globals.js";
import { absent } from "../internal/unavailable.js";

const timers = { ...globals };

for (const name of ["active", "enroll", "unenroll", "_unrefActive"]) {
  Object.assign(timers, { [name]: absent(`timers.${name}`, "use setTimeout, clearTimeout and a timer's refresh") });
}
defineLazily(timers, "promises", () => builtIn("timers/promises"));

export default timers;
