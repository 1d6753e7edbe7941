// The diff of a previewed change.

import { make } from "./dom.js";

/** The class of a line, by its first character. Any other line is a heading. */
const MARKS = new Map(Object.entries({ "+": "added", "-": "removed", "@": "aside", "\\": "aside", " ": "" }));

/** The browser lays out only the blocks that are in sight. */
const LINES_IN_BLOCK = 200;

/** @param {string} details */
export function diffOf(details) {
  const diff = make("pre", "diff");
  // It scrolls, so a keyboard has to reach it.
  diff.tabIndex = 0;
  const lines = details.split(/(?<=\n)/);
  for (let start = 0; start < lines.length; start += LINES_IN_BLOCK) {
    diff.append(blockOf(lines.slice(start, start + LINES_IN_BLOCK), start === 0));
  }
  return diff;
}

/**
 * @param {string[]} lines
 * @param {boolean} isFirst The first is always laid out, so that its card has its true height from the start.
 */
function blockOf(lines, isFirst) {
  /** @type {{ mark: string, text: string }[]} */
  const runs = [];
  for (const text of lines) {
    const mark = MARKS.get(text.charAt(0)) ?? "about";
    const last = runs.at(-1);
    if (last?.mark === mark) last.text += text;
    else runs.push({ mark, text });
  }
  const block = make(
    "span",
    isFirst ? "block" : "block later",
    ...runs.map(({ mark, text }) => make("span", mark, text)),
  );
  block.style.containIntrinsicBlockSize = `auto ${lines.length}lh`;
  return block;
}
