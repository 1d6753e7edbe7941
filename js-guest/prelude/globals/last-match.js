// `RegExp.$1` and the other properties that tell of the last match.

import native from "../native.js";

/** @typedef {(subject: string, bounds: (number | undefined)[]) => string} Read */

/** @type {(subject: string, bounds: (number | undefined)[], group: number) => string} */
const text = (subject, bounds, group) => subject.slice(bounds[2 * group] ?? 0, bounds[2 * group + 1] ?? 0);

/** @type {[names: string[], read: Read][]} */
const PROPERTIES = [
  [["input", "$_"], (subject) => subject],
  [["lastMatch", "$&"], (subject, bounds) => text(subject, bounds, 0)],
  [["lastParen", "$+"], (subject, bounds) => (bounds.length > 2 ? text(subject, bounds, bounds.length / 2 - 1) : "")],
  [["leftContext", "$`"], (subject, [start]) => subject.slice(0, start)],
  [["rightContext", "$'"], (subject, [, end]) => subject.slice(end)],
];

export function installLastMatch() {
  for (let group = 1; group <= 9; group++)
    PROPERTIES.push([[`$${group}`], (subject, bounds) => text(subject, bounds, group)]);
  for (const [names, read] of PROPERTIES) {
    const get = () => {
      const [subject = "", bounds] = native.lastMatch();
      return read(subject, bounds);
    };
    for (const name of names) Object.defineProperty(RegExp, name, { get, set() {}, configurable: true });
  }
}
