// Quotes the call of `assert.ok` that failed.

import native from "../../native.js";
import { sources } from "../sources.js";
import { userFrames } from "../stack.js";

const CALLEE = /[\w$.]*$/;
const STRING_OR_BRACKET = /(["'`])(?:\\.|(?!\1)[^\\])*\1|[()]/g;

/** None if the caller's source is not kept, as for a package. */
export function falsyMessage() {
  const [frame] = userFrames(new Error());
  const { text, map } = sources.get(frame?.file ?? "") ?? {};
  const line = frame && text?.split(/\r\n|[\n\r]/, frame.line)[frame.line - 1];
  if (!frame || !line) return undefined;
  const skipped = frame.column - 1;
  const offset = map ? skipped : native.decodeUtf8(native.encodeUtf8(line).subarray(0, skipped)).length;
  return `The expression evaluated to a falsy value:\n\n  ${callAround(line, offset)}\n`;
}

/**
 * The innermost call of an assertion that holds `offset`. The engine may point at its name or at an argument.
 *
 * @param {string} line
 * @param {number} offset
 */
function callAround(line, offset) {
  /** @type {number[]} where each call that is still open starts */
  const starts = [];
  /** @type {string[]} innermost first */
  const calls = [];
  for (const { 0: token, index } of line.matchAll(STRING_OR_BRACKET)) {
    if (token === "(") starts.push(line.slice(0, index).search(CALLEE));
    const start = token === ")" ? starts.pop() : undefined;
    if (start !== undefined && start <= offset && offset <= index + 1) calls.push(line.slice(start, index + 1));
  }
  return calls.find((call) => /^([\w$.]*\.)?(assert|ok|strict)\(/.test(call)) ?? calls[0] ?? line.trim();
}
