// `process.env`, which holds only what `--env` passed, and the time zone that its `TZ` chooses.

import native from "../native.js";
import { program } from "./program.js";

/** @type {Record<string, string>} */
const variables = {};

/** As in Node, every value is a string. */
export const env = new Proxy(variables, {
  set(target, name, value) {
    const isSet = Reflect.set(target, name, `${value}`);
    if (name === "TZ") updateTimeZone();
    return isSet;
  },
  deleteProperty(target, name) {
    const isGone = Reflect.deleteProperty(target, name);
    if (name === "TZ") updateTimeZone();
    return isGone;
  },
});

/** The name of the local time zone, as it was given. None for UTC. */
export function timeZone() {
  return variables.TZ ?? program.zone;
}

export function updateTimeZone() {
  native.setTimeZone(timeZone());
}
