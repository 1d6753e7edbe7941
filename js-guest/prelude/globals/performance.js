// `performance`, counting from the start of this instance.

import { defineLazily, library } from "../internal/library.js";
import native from "../native.js";

/** @type {number | undefined} */
let timeOrigin;

export const performance = {
  now() {
    return native.uptime();
  },

  get timeOrigin() {
    timeOrigin ??= Date.now() - native.uptime();
    return timeOrigin;
  },
};

const METHODS = `clearMarks clearMeasures eventLoopUtilization getEntries getEntriesByName getEntriesByType mark measure
  timerify`;

for (const name of METHODS.split(/\s+/)) {
  defineLazily(performance, name, () => library("internal/performance/methods.js")[name], false);
}
