// `TextEncoderStream` and `TextDecoderStream`.

import { coded } from "../internal/checks.js";
import native from "../native.js";
import { describeClass, INSPECT } from "./interface.js";
import { TransformStream } from "./streams.js";
import { TextDecoder } from "./text-coding.js";

/** @typedef {{ enqueue(chunk: unknown): void }} Controller */

/** @type {WeakMap<object, Record<string, unknown>>} */
const fields = new WeakMap();

export class TextEncoderStream {
  constructor() {
    /** The first half of a pair that the last chunk ended with. */
    let held = "";
    const { readable, writable } = new TransformStream({
      /** @type {(chunk: unknown, controller: Controller) => void} */
      transform(chunk, controller) {
        const text = `${held}${chunk}`;
        held = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : "";
        const whole = held === "" ? text : text.slice(0, -1);
        if (whole !== "") controller.enqueue(native.encodeUtf8(whole));
      },
      /** @param {Controller} controller */
      flush(controller) {
        if (held !== "") controller.enqueue(native.encodeUtf8("\uFFFD"));
      },
    });
    fields.set(this, { encoding: "utf-8", readable, writable });
  }
}

export class TextDecoderStream {
  /**
   * @param {unknown} [label]
   * @param {{ fatal?: unknown, ignoreBOM?: unknown }} [options]
   */
  constructor(label = "utf-8", options = {}) {
    const decoder = new TextDecoder(label, options);
    /** @type {(text: string, controller: Controller) => void} */
    const pass = (text, controller) => void (text && controller.enqueue(text));
    const { readable, writable } = new TransformStream({
      /** @type {(chunk: unknown, controller: Controller) => void} */
      transform: (chunk, controller) => pass(decoder.decode(chunk ?? null, { stream: true }), controller),
      flush: (/** @type {Controller} */ controller) => pass(decoder.decode(), controller),
    });
    const { encoding, fatal, ignoreBOM } = decoder;
    fields.set(this, { encoding, fatal, ignoreBOM, readable, writable });
  }
}

expose(TextEncoderStream, ["encoding", "readable", "writable"]);
expose(TextDecoderStream, ["encoding", "fatal", "ignoreBOM", "readable", "writable"]);

/** @type {(Class: new () => any, names: string[]) => void} */
function expose(Class, names) {
  /** @param {any} stream */
  const fieldsOf = (stream) => {
    const found = stream instanceof Class && fields.get(stream);
    if (found) return found;
    throw coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${Class.name}`);
  };
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      get() {
        return fieldsOf(this)[name];
      },
      enumerable: true,
      configurable: true,
    });
  }
  describeClass(Class, names);
  const print = Class.prototype[INSPECT];
  Class.prototype[INSPECT] = function inspect(/** @type {unknown[]} */ ...args) {
    fieldsOf(this);
    return print.apply(this, args);
  };
}
