// The text of values that are not objects, and of keys, and its colours and width on a terminal.

import { library } from "../library.js";

/** @import { Options } from "../inspect.js" */

/** @type {Record<string, string>} */
const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

/** A string no longer than this is never broken into lines. */
const SHORT_STRING = 16;

const TERMINAL_SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the sequences start with one
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b(?:\][^\x07\x1b\x9c]*(?:\x07|\x9c|\x1b\\)|[()#][\dA-Z]|[\dA-Z=>c])/g;
const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/u;
const DOUBLE_WIDTH =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;

/**
 * @param {string} text
 * @param {string} style
 * @param {Options} options
 */
export function paint(text, style, options) {
  if (!options.colors) return text;
  const { colors, styles } = library("internal/inspect/colors.js");
  const codes = colors[styles[style]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

/** @param {string} text */
export function unpaint(text) {
  return text.replace(TERMINAL_SEQUENCE, "");
}

/**
 * How many columns of a terminal the text fills.
 *
 * @param {string} text
 */
export function width(text) {
  if (!/[^ -~]/.test(text)) return text.length;
  let columns = 0;
  for (const character of unpaint(text).normalize()) {
    if (!ZERO_WIDTH.test(character)) columns += DOUBLE_WIDTH.test(character) ? 2 : 1;
  }
  return columns;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {unknown} value
 * @param {Options} options
 * @param {number} indent
 */
export function showPrimitive(value, options, indent) {
  if (typeof value === "string") return showString(value, options, indent);
  const text = typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value);
  const isGrouped = options.numericSeparator && typeof value !== "symbol" && !text.includes("e");
  return paint(isGrouped ? groupDigits(text) : text, value === null ? "null" : typeof value, options);
}

/** @param {string} number */
function groupDigits(number) {
  const [whole = "", fraction] = number.split(".");
  const grouped = whole.replace(/\d(?=(\d{3})+n?$)/g, "$&_");
  return fraction === undefined ? grouped : `${grouped}.${fraction.replace(/\d{3}(?=\d)/g, "$&_")}`;
}

/**
 * @param {object} owner
 * @param {string | symbol} key
 * @param {Options} options
 */
export function showKey(owner, key, options) {
  if (typeof key === "symbol") return `[${paint(escapeControls(String(key)), "symbol", options)}]`;
  if (key === "__proto__") return "['__proto__']";
  if (Object.getOwnPropertyDescriptor(owner, key)?.enumerable === false) return `[${escapeControls(key)}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? paint(key, "name", options) : paint(quote(key), "string", options);
}

/**
 * @param {string} whole
 * @param {Options} options
 * @param {number} indent
 */
function showString(whole, options, indent) {
  const text = whole.slice(0, options.maxStringLength ?? undefined);
  const breaks = options.compact !== true && text.length > Math.max(SHORT_STRING, options.breakLength - indent - 4);
  const lines = breaks ? (text.match(/[^\n]*\n|[^\n]+/g) ?? []) : [text];
  const shown = lines.map((line) => paint(quote(line), "string", options)).join(` +\n${" ".repeat(indent + 2)}`);
  return text.length < whole.length ? `${shown}... ${plural(whole.length - text.length, "more character")}` : shown;
}

/** @param {string} text */
function quote(text) {
  const escaped = escapeControls(text);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  return /`|\$\{/.test(text) ? `'${escaped.replaceAll("'", "\\'")}'` : `\`${escaped}\``;
}

/** @param {string} text */
function escapeControls(text) {
  return text.replace(/[\p{Cc}\p{Cs}\\]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return ESCAPES[character] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.toUpperCase().padStart(2, "0")}`);
  });
}
