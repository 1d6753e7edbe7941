// How an error is shown: by its stack, and those of its properties that the stack does not already tell.

import { formatFrames, userFrames } from "../stack.js";

/**
 * @param {any} error
 * @param {string | undefined} className the name of its class
 * @param {(string | symbol)[]} ownKeys
 * @param {number} indent
 * @returns {[text: string, keys: (string | symbol)[]]}
 */
export function showError(error, className, ownKeys, indent) {
  let text = stackOf(error);
  const keys = ownKeys.filter((key) => {
    return !((key === "name" || key === "message" || key === "stack") && text.includes(String(error[key])));
  });
  if ("cause" in error && !keys.includes("cause")) keys.push("cause");
  if (Array.isArray(error.errors) && !keys.includes("errors")) keys.push("errors");

  // A subclass that sets no name of its own is still told from its parent.
  const name = String(error.name);
  const startsWithName = text.startsWith(name) && /^[:\n]?$/.test(text.charAt(name.length));
  if (className !== undefined && name.endsWith("Error") && startsWithName && name !== className) {
    text = `${className.includes(name) ? className : `${className} [${name}]`}${text.slice(name.length)}`;
  }
  if (!text.includes("\n    at ")) text = `[${text}]`;
  return [text.replaceAll("\n", `\n${" ".repeat(indent)}`), keys];
}

/** @param {Error} error */
function stackOf(error) {
  const [title, stack] = [Error.prototype.toString.call(error), String(error.stack || "")];
  // A DOMException has the engine's own stack, which is only frames.
  return stack.startsWith("    at ") ? [title, ...formatFrames(userFrames(error))].join("\n") : stack || title;
}
