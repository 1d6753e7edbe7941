// The module `readline`.

import { library } from "../internal/library.js";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "../internal/readline/cursor.js";
import { ask, initialize, interfacePrototype } from "../internal/readline/interface.js";
import promises from "./readline/promises.js";

/**
 * Not a class, because programs call it without `new`, and on objects of their own.
 *
 * @this {unknown}
 * @param {unknown[]} args
 * @returns {unknown}
 */
function Interface(...args) {
  return this instanceof Interface ? initialize(this, args) : createInterface(...args);
}

/** @param {unknown[]} args */
function createInterface(...args) {
  return Reflect.construct(Interface, args);
}

/** @type {(this: unknown, query: string, options: any, callback?: unknown) => void} */
function question(query, options, callback) {
  const answer = typeof options === "function" ? options : callback;
  if (typeof answer === "function") ask(this, query, options?.signal, (line) => answer(line));
}

Object.setPrototypeOf(Interface.prototype, interfacePrototype);
Interface.prototype.question = Object.assign(question, {
  [Symbol.for("nodejs.util.promisify.custom")]: promises.Interface.prototype.question,
});

/** @type {(stream: unknown, owner?: unknown) => void} */
function emitKeypressEvents(stream, owner) {
  library("internal/readline/keys.js").emitKeypressEvents(stream, owner);
}

export default {
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  Interface,
  moveCursor,
  promises,
};
