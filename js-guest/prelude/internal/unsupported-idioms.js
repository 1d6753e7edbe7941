// Errors for idioms of Node that would otherwise give a different result here silently.

import { isEncoding } from "./buffer/encodings.js";
import { unavailable } from "./unavailable.js";

const plainToString = String.prototype.toString;

/** @type {(this: unknown, encoding?: unknown) => string} */
function checkedToString(encoding) {
  if (isEncoding(encoding) && !/^(utf-?8|ascii)$/i.test(String(encoding))) {
    const advice = `readFile gives a string and not a Buffer; pass '${encoding}' to it, or use Buffer.from(text) first`;
    throw unavailable(`A string's toString('${encoding}')`, advice);
  }
  return plainToString.call(this);
}

/** Makes `readFileSync(path).toString("base64")` throw. Only a program that gets text where Node gives bytes needs it. */
export function refuseEncodingOfText() {
  Reflect.set(String.prototype, "toString", checkedToString);
}
