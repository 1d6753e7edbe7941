// Editing a line at a terminal. The line, the cursor and the history are the interface's own fields, which programs change.

import { width } from "../inspect/primitive.js";
import { inspect } from "../inspect.js";
import { sequences } from "./cursor.js";

/** @import { Key } from "./keys.js" */

const TAB_GAP = 2;
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences take no room
const ESCAPES = /\x1b\[[0-9;?]*[A-Za-z]/g;

/** @type {Record<string, string>} the keys that do what another does */
const SYNONYMS = {
  "ctrl-a": "home",
  "ctrl-b": "left",
  "ctrl-e": "end",
  "ctrl-f": "right",
  "ctrl-h": "backspace",
  "ctrl-n": "down",
  "ctrl-p": "up",
  "ctrl-backspace": "ctrl-w",
  "ctrl-shift-backspace": "ctrl-u",
  "ctrl-shift-delete": "ctrl-k",
  "meta-b": "ctrl-left",
  "meta-backspace": "ctrl-w",
  "meta-d": "ctrl-delete",
  "meta-delete": "ctrl-delete",
  "meta-f": "ctrl-right",
};

export class Editor {
  #owner;
  #accept;
  /** How many rows the cursor is below the prompt's first. */
  #row = 0;
  #returnedAt = -Infinity;
  #killed = "";
  #lastKey = "";
  /** @type {string | undefined} what the entries of the history must start with, while it is being looked through */
  #search;

  /**
   * @param {any} owner the interface
   * @param {(line: string) => void} accept
   */
  constructor(owner, accept) {
    this.#owner = owner;
    this.#accept = accept;
  }

  /** @type {(text: unknown, key?: Key) => void} */
  press(text, key = {}) {
    const modifier = key.ctrl ? `ctrl-${key.shift ? "shift-" : ""}` : key.meta ? "meta-" : "";
    const name = SYNONYMS[modifier + key.name] ?? modifier + key.name;
    if (name !== "up" && name !== "down") this.#search = undefined;
    if (!this.#move(name) && !this.#erase(name) && !this.#command(name) && modifier === "" && text) {
      const [first = "", ...others] = `${text}`.split(/\r\n|\n|\r/);
      this.#insert(first);
      for (const line of others) {
        this.#finishLine();
        this.#insert(line);
      }
    }
    this.#lastKey = name;
  }

  /** Where the cursor is after `text`, or else where it is now. */
  position(text = this.#owner.getPrompt() + this.#owner.line.slice(0, this.#owner.cursor)) {
    const { columns, tabSize } = this.#owner;
    let rows = 0;
    let offset = 0;
    for (const character of text.replace(ESCAPES, "")) {
      if (character === "\n") {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === "\t") offset += tabSize - (offset % tabSize);
      else offset += width(character) + Number(width(character) === 2 && (offset + 1) % columns === 0);
    }
    return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
  }

  redraw() {
    const text = this.#owner.getPrompt() + this.#owner.line;
    const end = this.position(text);
    const cursor = this.position();
    this.#send(sequences.moveCursor(0, -this.#row), sequences.cursorTo(0), sequences.clearScreenDown());
    this.#owner._writeToOutput(text);
    // A terminal starts the next row only when something is written on it.
    if (end.cols === 0) this.#owner._writeToOutput(" ");
    this.#send(sequences.cursorTo(cursor.cols), sequences.moveCursor(0, cursor.rows - end.rows));
    this.#row = cursor.rows;
  }

  startLine() {
    this.#moveTo(this.#owner.line.length);
    this.#owner._writeToOutput("\r\n");
    Object.assign(this.#owner, { line: "", cursor: 0 });
    this.#row = 0;
  }

  /** @param {string[]} texts */
  #send(...texts) {
    for (const text of texts) if (text !== "") this.#owner.output?.write(text);
  }

  /** Where each key that moves the cursor would put it. */
  #targets() {
    const { line, cursor } = this.#owner;
    const [before, after] = [line.slice(0, cursor), line.slice(cursor)];
    /** @type {Record<string, () => number>} */
    const targets = {
      home: () => 0,
      end: () => line.length,
      left: () => Math.max(cursor - (before.codePointAt(cursor - 2) > 0xffff ? 2 : 1), 0),
      right: () => Math.min(cursor + (after.codePointAt(0) > 0xffff ? 2 : 1), line.length),
      "ctrl-left": () => before.search(/(?:\w+|[^\w\s]+)?\s*$/),
      "ctrl-right": () => cursor + (/^(?:\s+|\w+|[^\w\s]+)\s*/.exec(after)?.[0].length ?? 0),
    };
    return targets;
  }

  /** @param {string} name */
  #move(name) {
    const target = this.#targets()[name];
    if (target) this.#moveTo(target());
    return target !== undefined;
  }

  /** @param {number} cursor */
  #moveTo(cursor) {
    const from = this.position();
    this.#owner.cursor = cursor;
    const to = this.position();
    if (to.rows === from.rows) this.#send(sequences.moveCursor(to.cols - from.cols, 0));
    else this.redraw();
  }

  /** @param {string} name */
  #erase(name) {
    const { line, cursor } = this.#owner;
    const towards = {
      backspace: "left",
      delete: "right",
      "ctrl-d": line === "" ? undefined : "right",
      "ctrl-delete": "ctrl-right",
      "ctrl-k": "end",
      "ctrl-u": "home",
      "ctrl-w": "ctrl-left",
    }[name];
    if (towards === undefined) return false;
    const other = this.#targets()[towards]?.() ?? cursor;
    const [start, end] = [Math.min(cursor, other), Math.max(cursor, other)];
    if (towards === "home" || towards === "end") this.#killed = line.slice(start, end);
    if (start < end) this.#show(line.slice(0, start) + line.slice(end), start);
    return true;
  }

  /** @param {string} name */
  #command(name) {
    const owner = this.#owner;
    if (name === "return" || name === "enter") {
      const endsPair =
        name === "enter" && this.#lastKey === "return" && Date.now() - this.#returnedAt <= owner.crlfDelay;
      this.#returnedAt = Date.now();
      if (!endsPair) this.#finishLine();
    } else if (name === "up" || name === "down") this.#recall(name === "up" ? 1 : -1);
    else if (name === "ctrl-c") owner.emit("SIGINT") || owner.close();
    else if (name === "ctrl-d") owner.close();
    else if (name === "ctrl-z") owner.emit("SIGTSTP");
    else if (name === "ctrl-y") this.#insert(this.#killed);
    else if (name === "ctrl-l") {
      this.#send(sequences.cursorTo(0, 0), sequences.clearScreenDown());
      this.redraw();
    } else if (name === "tab" && owner.completer && owner.isCompletionEnabled) this.#complete(this.#lastKey === "tab");
    else return false;
    return true;
  }

  /** @type {(line: string, cursor?: number) => void} */
  #show(line, cursor = line.length) {
    Object.assign(this.#owner, { line, cursor });
    this.redraw();
  }

  /** @param {string} text */
  #insert(text) {
    const { line, cursor } = this.#owner;
    if (text === "") return;
    Object.assign(this.#owner, {
      line: line.slice(0, cursor) + text + line.slice(cursor),
      cursor: cursor + text.length,
    });
    if (cursor < line.length || this.position().cols === 0) return this.redraw();
    this.#owner._writeToOutput(text);
    this.#row = this.position().rows;
  }

  #finishLine() {
    const owner = this.#owner;
    const { line, history } = owner;
    if (line.trim() !== "" && owner.historySize > 0) {
      const earlier = owner.removeHistoryDuplicates ? history.indexOf(line) : history[0] === line ? 0 : -1;
      if (earlier >= 0) history.splice(earlier, 1);
      if (history.unshift(line) > owner.historySize) history.pop();
      owner.emit("history", history);
    }
    owner.historyIndex = -1;
    this.startLine();
    this.#accept(line);
  }

  /** @param {1 | -1} step 1 for an older entry */
  #recall(step) {
    const { history, historyIndex, line, cursor } = this.#owner;
    this.#search ??= line.slice(0, cursor);
    let index = historyIndex + step;
    if (history.length === 0 || index < -1 || index > history.length) return;
    while (index in history && (history[index] === line || !history[index].startsWith(this.#search))) index += step;
    this.#owner.historyIndex = index;
    this.#show(history[index] ?? this.#search);
  }

  /** @param {boolean} isSecondTab */
  #complete(isSecondTab) {
    const owner = this.#owner;
    /** @type {(error: unknown, answer?: [string[], string]) => void} */
    const proceed = (error, answer) => {
      owner.resume();
      if (error) owner._writeToOutput(`Tab completion error: ${inspect(error)}`);
      else if (answer?.[0]?.length) this.#offer(...answer, isSecondTab);
    };
    const typed = owner.line.slice(0, owner.cursor);
    owner.pause();
    if (owner.completer.length === 2) return void owner.completer(typed, proceed);
    const answer = owner.completer(typed);
    if (answer instanceof Promise) answer.then((value) => proceed(null, value), proceed);
    else proceed(null, answer);
  }

  /** @type {(choices: string[], typed: string, isSecondTab: boolean) => void} */
  #offer(choices, typed, isSecondTab) {
    const { line, cursor, columns } = this.#owner;
    let [shared = ""] = choices.filter(Boolean);
    for (const choice of choices.filter(Boolean)) while (!choice.startsWith(shared)) shared = shared.slice(0, -1);
    if (shared.startsWith(typed) && shared !== typed) return this.#insert(shared.slice(typed.length));
    if (!typed.startsWith(shared)) {
      const before = line.slice(0, cursor - typed.length) + shared;
      return this.#show(before + line.slice(cursor), before.length);
    }
    if (!isSecondTab) return;
    const room = Math.max(...choices.map(width)) + TAB_GAP;
    const perRow = (Number.isFinite(columns) && Math.floor(columns / room)) || 1;
    let table = "";
    for (const [index, choice] of choices.entries()) {
      const endsRow = (index + 1) % perRow === 0 || index === choices.length - 1;
      table += choice + (endsRow ? "\r\n" : " ".repeat(room - width(choice)));
    }
    this.#owner._writeToOutput(`\r\n${table}\r\n`);
    this.redraw();
  }
}
