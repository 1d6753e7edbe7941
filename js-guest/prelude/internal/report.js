// Turns whatever ended a program into the failure that the host is sent.

import native from "../native.js";
import { adviceOn } from "./advice.js";
import { failureCode } from "./call.js";
import { inspect } from "./inspect.js";
import { sources } from "./sources.js";
import { formatFrames, headline, userFrames } from "./stack.js";

/** @import { Frame } from "./stack.js" */

/** How many characters of a source line are shown. A minified program is one long line. */
const EXCERPT_WIDTH = 160;
const MAX_CAUSES = 16;

/**
 * @param {unknown} thrown
 * @param {boolean} unhandled whether it is the reason of a rejection, rather than an exception
 * @returns {{ code: string | undefined, message: string }}
 */
export function report(thrown, unhandled) {
  const chain = withCauses(thrown);
  const uncaught = thrown instanceof Error ? "" : "Uncaught ";
  const lines = [`${unhandled ? "Unhandled rejection: " : uncaught}${summary(thrown)}`];

  const frames = framesOf(thrown);
  const origin = frames.find((frame) => sources.get(frame.file)?.text !== undefined);
  const shown = origin === undefined ? [] : excerpt(origin);
  lines.push(...shown, ...formatFrames(frames));
  for (const cause of chain.slice(1)) lines.push(`Caused by: ${summary(cause)}`, ...formatFrames(framesOf(cause)));
  lines.push(...adviceOn(thrown, shown[0] ?? ""));

  const code = chain.filter(isObject).map(failureCode).find(Boolean);
  // A class such as `TypeError` tells the reader something, and a plain `Error` does not.
  const message = lines.join("\n");
  return { code, message: message.startsWith("Error: ") ? message.slice("Error: ".length) : message };
}

/**
 * Of the errors for a source that is neither a script nor a module, the one from the reading that got further.
 *
 * @param {Error} asScript
 * @param {Error} asModule
 */
export function likelierError(asScript, asModule) {
  const [script] = userFrames(asScript);
  const [module] = userFrames(asModule);
  // Without a place in the same file, the module parsed and one of its imports failed.
  if (script === undefined || module?.file !== script.file) return asModule;
  return (module.line - script.line || module.column - script.column) > 0 ? asModule : asScript;
}

/** @param {unknown} thrown */
function withCauses(thrown) {
  const chain = [thrown];
  for (let last = thrown; isObject(last) && chain.length <= MAX_CAUSES; ) {
    last = Reflect.get(last, "cause");
    if (last === undefined || chain.includes(last)) break;
    chain.push(last);
  }
  return chain;
}

/**
 * The frame's line of source, and a caret under its column.
 *
 * @param {Frame} frame
 */
function excerpt({ file, line, column }) {
  const { text: source = "", map } = sources.get(file) ?? {};
  const text = source.split(/\r\n|[\n\r]/, line)[line - 1];
  if (text === undefined || text.trim() === "") return [];

  const skipped = Math.max(column - 1, 0);
  const offset = map ? skipped : native.decodeUtf8(native.encodeUtf8(text).subarray(0, skipped)).length;
  const start = Math.max(Math.min(offset - EXCERPT_WIDTH / 2, text.length - EXCERPT_WIDTH), 0);
  const end = start + EXCERPT_WIDTH;
  const before = `${start > 0 ? "…" : ""}${text.slice(start, offset)}`;
  const after = `${text.slice(offset, end)}${end < text.length ? "…" : ""}`;
  // Tabs are kept, so that the caret lines up however wide they are shown.
  return [`  ${before}${after}`, `  ${before.replace(/[^\t]/gu, " ")}^`];
}

/** @param {unknown} value */
function summary(value) {
  return value instanceof Error ? headline(value) : inspect(value);
}

/** @param {unknown} value */
function framesOf(value) {
  return value instanceof Error ? userFrames(value) : [];
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null;
}
