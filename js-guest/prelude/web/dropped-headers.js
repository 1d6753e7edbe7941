// Warns of request headers that the host will drop, or a script sees only a 401 and cannot tell why.

import { process } from "../globals/process.js";
import { require } from "../internal/modules.js";

/** One that is sent, and those that scripts set from habit and seldom miss. */
const HARMLESS_TO_DROP = /^(accept(-encoding)?|connection|content-(length|type)|user-agent)$/;
/** The usual ones among those that no manifest may list. */
const CREDENTIAL = /^(authorization|cookie|(x-)?api-key|x-auth-token)$/;

/** @type {Set<string>} */
const warned = new Set();

/** @param {Iterable<string>} names in lower case */
export function warnOfDropped(names) {
  // A plugin's manifest, which is out of sight here, may list others.
  const isScript = "main" in require;
  for (const name of names) {
    const isCredential = CREDENTIAL.test(name);
    if (warned.has(name) || !(isCredential || (isScript && !HARMLESS_TO_DROP.test(name)))) continue;
    warned.add(name);
    const advice = isCredential
      ? "only the host attaches credentials, from [[credentials]] in a plugin's manifest"
      : "a script may set only Content-Type, and a plugin also the `headers` in its manifest";
    process.emitWarning(`fetch does not send the header ${name}: ${advice}`);
  }
}
