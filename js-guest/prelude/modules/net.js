// The module `net`, of which only the tests for addresses can be used.

import { NO_SOCKETS, refused } from "../internal/refused/members.js";

const NAMES = `BlockList Server Socket SocketAddress Stream connect createConnection createServer getDefaultAutoSelectFamily
  getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamily setDefaultAutoSelectFamilyAttemptTimeout`;

/** @param {unknown} input */
function isIPv4(input) {
  const parts = `${input}`.split(".");
  return parts.length === 4 && parts.every((part) => /^(0|[1-9]\d{0,2})$/.test(part) && Number(part) <= 255);
}

/** @param {unknown} input */
function isIPv6(input) {
  const address = `${input}`
    .replace(/%[\da-z.:-]+$/i, "")
    .replace(/(?<=:)[^:]+$/, (end) => (isIPv4(end) ? "0:0" : end));
  const halves = address.split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  const isWhole = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isWhole && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

/** @param {unknown} input */
function isIP(input) {
  return isIPv4(input) ? 4 : isIPv6(input) ? 6 : 0;
}

export default { ...refused("net", NO_SOCKETS, NAMES), isIP, isIPv4, isIPv6 };
