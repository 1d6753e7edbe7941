// What the interfaces of `readline` and `readline/promises` share, which is all but how `question` answers.

import EventEmitter from "../../modules/events.js";
import decoders from "../../modules/string_decoder.js";
import { checkInteger, coded, expectType, invalidValue, outOfRange, wrongType } from "../checks.js";
import { addAbortListener, expectSignal } from "../events/aborting.js";
import { iterateEvents } from "../events/waiting.js";
import { library } from "../library.js";
import { queueTick } from "../queues.js";
import { LineSplitter } from "./lines.js";

const STATE = Symbol("state");
/** The input is paused while an iterator has more lines than this waiting. */
const MOST_WAITING = 1024;

/** @param {any} options */
function settingsOf(options) {
  const { completer, history = [], historySize = 30, tabSize = 8, escapeCodeTimeout = 500, output } = options;
  if (completer !== undefined && typeof completer !== "function") throw invalidValue("completer", completer);
  if (!Array.isArray(history)) throw wrongType("history", "an instance of Array", history);
  expectType("historySize", historySize, "number");
  if (!(historySize >= 0)) throw outOfRange("historySize", ">= 0", historySize);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidValue("input.escapeCodeTimeout", escapeCodeTimeout);
  expectSignal("options.signal", options.signal);
  return {
    input: options.input,
    output,
    completer,
    history,
    historySize,
    escapeCodeTimeout,
    tabSize: checkInteger("tabSize", tabSize, 1, 2 ** 32 - 1),
    crlfDelay: Math.max(options.crlfDelay || 0, 100),
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    terminal: Boolean(options.terminal ?? output?.isTTY),
    _prompt: options.prompt ?? "> ",
  };
}

/**
 * @param {any} self
 * @param {any[]} args options, or an input, an output, a completer and whether they are a terminal
 */
export function initialize(self, [input, output, completer, terminal]) {
  const options = input?.input ? input : { input, output, completer, terminal };
  EventEmitter.call(self);
  Object.assign(self, settingsOf(options), { line: "", cursor: 0, historyIndex: -1, isCompletionEnabled: true });
  self[STATE] = { decoder: new /** @type {any} */ (decoders.StringDecoder)(), splitter: new LineSplitter() };

  /** @type {(source: any, name: string, listener: (...args: any[]) => void) => void} */
  const listen = (source, name, listener) => {
    source.on(name, listener);
    self.once("close", () => source.removeListener(name, listener));
  };
  listen(self.input, "error", (error) => self.emit("error", error));
  listen(self.input, "end", () => {
    const rest = self.terminal ? self.line : self[STATE].splitter.rest;
    if (rest !== "") self.emit("line", rest);
    self.close();
  });
  if (self.terminal) {
    library("internal/readline/keys.js").emitKeypressEvents(self.input, self);
    listen(self.input, "keypress", (text, key) => editorOf(self).press(text, key));
    if (self.output) listen(self.output, "resize", () => editorOf(self).redraw());
    self.input.setRawMode?.(true);
  } else listen(self.input, "data", (chunk) => receive(self, chunk));

  if (options.signal?.aborted) queueTick(() => self.close());
  else if (options.signal) self.once("close", addAbortListener(options.signal, () => self.close())[Symbol.dispose]);
  self.input.resume();
}

/**
 * @param {any} self
 * @returns {import("./editor.js").Editor}
 */
function editorOf(self) {
  const { Editor } = library("internal/readline/editor.js");
  self[STATE].editor ??= new Editor(self, (/** @type {string} */ line) => accept(self, line));
  return self[STATE].editor;
}

/** @type {(self: any, chunk: unknown) => void} */
function receive(self, chunk) {
  const state = self[STATE];
  for (const line of state.splitter.add(state.decoder.write(chunk), self.crlfDelay)) {
    if (state.question === undefined) self.emit("line", line);
    else accept(self, line);
  }
}

/** @type {(self: any, line: string) => void} */
function accept(self, line) {
  const question = takeQuestion(self);
  if (question) question.answer(line);
  else self.emit("line", line);
}

/** @param {any} self */
function takeQuestion(self) {
  const { question } = self[STATE];
  if (question === undefined) return undefined;
  self[STATE].question = undefined;
  self.setPrompt(question.oldPrompt);
  question.watch?.[Symbol.dispose]();
  return question;
}

/**
 * Shows `query`, and gives the next line to `answer` and not to the listeners.
 *
 * @param {any} self
 * @param {string} query
 * @param {any} signal
 * @param {(line: string) => void} answer
 * @param {() => void} [onAbort]
 */
export function ask(self, query, signal, answer, onAbort) {
  expectSignal("options.signal", signal);
  if (signal?.aborted) return onAbort?.();
  if (self.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  if (self[STATE].question === undefined) {
    const abort = () => {
      takeQuestion(self);
      self.clearLine();
      onAbort?.();
    };
    self[STATE].question = { answer, oldPrompt: self.getPrompt(), watch: signal && addAbortListener(signal, abort) };
    self.setPrompt(query);
  }
  self.prompt();
}

/** @type {ThisType<any>} */
const members = {
  get columns() {
    return this.output?.columns || Infinity;
  },

  getPrompt() {
    return this._prompt;
  },

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  /** @param {boolean} [keepsCursor] */
  prompt(keepsCursor) {
    if (this.paused) this.resume();
    if (!this.terminal) return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    editorOf(this).redraw();
  },

  /** @type {(data: unknown, key?: object) => void} */
  write(data, key) {
    if (this.paused) this.resume();
    if (this.terminal) editorOf(this).press(data, key ?? undefined);
    else if (data !== undefined) receive(this, data);
  },

  /**
   * Programs replace it to hide a password.
   *
   * @param {string} text
   */
  _writeToOutput(text) {
    expectType("stringToWrite", text, "string");
    this.output?.write(text);
  },

  _refreshLine() {
    editorOf(this).redraw();
  },

  clearLine() {
    editorOf(this).startLine();
  },

  getCursorPos() {
    return editorOf(this).position();
  },

  pause() {
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  },

  resume() {
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  },

  [Symbol.dispose]() {
    this.close();
  },

  [Symbol.asyncIterator]() {
    const options = { close: ["close"], highWaterMark: MOST_WAITING };
    this[STATE].iterator ??= iterateEvents(this, "line", options, (line) => line);
    return this[STATE].iterator;
  },
};

export const interfacePrototype = Object.create(EventEmitter.prototype, Object.getOwnPropertyDescriptors(members));
