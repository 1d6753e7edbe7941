// `emitKeypressEvents`: the keys that a terminal's bytes stand for.

import { clearTimeout, setTimeout } from "../../globals/timers.js";
import decoders from "../../modules/string_decoder.js";

/** @typedef {{ sequence?: string, name?: string, ctrl?: boolean, meta?: boolean, shift?: boolean, code?: string }} Key */

const ESCAPE = "\x1b";
export const ESCAPE_TIMEOUT = 500;

/** The start of a sequence, and a whole one, after the escape characters. */
const UNFINISHED = /^(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/;
const SEQUENCE = /^(?:(O)()(\d?)|(\[\[?)(\d{0,3})(?:;(\d?))?)(.)/su;

/** @type {(names: string, codes: string) => [string, string][]} */
const named = (names, codes) => codes.split(" ").map((code, index) => [code, names.split(" ")[index] ?? ""]);

const ARROWS = "up down right left clear end home";
const EDITING = "home insert delete end pageup pagedown home end";
const FUNCTIONS = "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

/** By xterm's, rxvt's, PuTTY's and the Linux console's codes. */
const NAMES = new Map([
  ...["[A [B [C [D [E [F [H", "OA OB OC OD OE OF OH", "[a [b [c [d [e", "Oa Ob Oc Od Oe"].flatMap((codes) =>
    named(ARROWS, codes),
  ),
  ...[..."~$^"].flatMap((end) => named(EDITING, [..."12345678"].map((digit) => `[${digit}${end}`).join(" "))),
  ...["[P [Q [R [S", "OP OQ OR OS", "[[A [[B [[C [[D [[E"].flatMap((codes) => named(FUNCTIONS, codes)),
  ...named(FUNCTIONS, "[11~ [12~ [13~ [14~ [15~ [17~ [18~ [19~ [20~ [21~ [23~ [24~"),
  ...named("pageup pagedown tab paste-start paste-end", "[[5~ [[6~ [Z [200~ [201~"),
]);

/** @type {Record<string, string>} */
const CHARACTERS = { "\r": "return", "\n": "enter", "\t": "tab", "\b": "backspace", "\x7f": "backspace", " ": "space" };

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/**
 * The first key of `text`, unless more of it may be on its way.
 *
 * @param {string} text
 * @param {boolean} isComplete
 * @returns {Key & { sequence: string } | undefined}
 */
function firstKey(text, isComplete) {
  const escapes = text[0] !== ESCAPE ? 0 : text[1] === ESCAPE ? 2 : 1;
  const rest = text.slice(escapes, escapes + 12);
  if (escapes > 0 && !isComplete && UNFINISHED.test(rest)) return undefined;
  const match = escapes > 0 && SEQUENCE.exec(rest);
  if (match) return sequenceKey(text.slice(0, escapes + match[0].length), match);

  const [character = ""] = rest;
  const point = character.charCodeAt(0);
  const key = { sequence: text.slice(0, escapes) + character, name: CHARACTERS[character], ctrl: false };
  const flags = { meta: escapes > 0, shift: /[A-Z]/.test(character) };
  if (character === "" || character === ESCAPE) key.name = "escape";
  else if (/[0-9A-Za-z]/.test(character)) key.name = character.toLowerCase();
  else if (key.name === undefined && point <= 26)
    Object.assign(key, { name: String.fromCharCode(point + 96), ctrl: true });
  return { ...key, ...flags };
}

/** @type {(sequence: string, match: RegExpExecArray) => Key & { sequence: string }} */
function sequenceKey(sequence, match) {
  const [lead, number = "", given] = match[1] ? match.slice(1, 4) : match.slice(4, 7);
  const last = match[7] ?? "";
  const isNumbered = "~$^".includes(last);
  const code = `${lead}${isNumbered ? number : ""}${last}`;
  const modifiers = Number(given || (isNumbered ? "" : number) || 1) - 1;
  return {
    sequence,
    name: NAMES.get(code) ?? "undefined",
    ctrl: (modifiers & 4) !== 0 || /^O[a-e]$|\^$/.test(code),
    meta: (modifiers & 10) !== 0 || sequence[1] === ESCAPE,
    shift: (modifiers & 1) !== 0 || /^\[[a-eZ]$|\$$/.test(code),
    code,
  };
}

/**
 * @param {any} stream
 * @param {{ escapeCodeTimeout?: number, isCompletionEnabled?: boolean }} [owner]
 */
export function emitKeypressEvents(stream, owner = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new /** @type {any} */ (decoders.StringDecoder)();
  let pending = "";
  /** @type {any} */
  let timer;

  /** @param {boolean} isComplete */
  function emitKeys(isComplete) {
    while (pending !== "") {
      const key = firstKey(pending, isComplete);
      if (key === undefined) break;
      pending = pending.slice(key.sequence.length);
      // A tab in the middle of what was pasted is only a tab.
      owner.isCompletionEnabled = pending === "";
      stream.emit("keypress", key.sequence[0] === ESCAPE ? undefined : key.sequence, key);
    }
    if (pending.endsWith(ESCAPE)) timer = setTimeout(() => emitKeys(true), owner.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
  }

  /** @param {unknown} chunk */
  function onData(chunk) {
    if (stream.listenerCount("keypress") === 0) {
      stream.removeListener("data", onData);
      stream.on("newListener", onNewListener);
      return;
    }
    clearTimeout(timer);
    pending += decoder.write(chunk);
    emitKeys(false);
  }

  /** @param {unknown} name */
  function onNewListener(name) {
    if (name !== "keypress") return;
    stream.on("data", onData);
    stream.removeListener("newListener", onNewListener);
  }

  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}
