// `console.Console`, which writes to streams of a program's choice.

import { console, globalMethods } from "../globals/console.js";
import { checkInteger, coded, expectObject, invalidValue } from "./checks.js";
import { consoleMethods } from "./console.js";

/** @type {WeakMap<object, Record<string, Function>>} */
const methodsOf = new WeakMap();

const ignore = () => {};

/**
 * A function, because it may be called without `new`.
 *
 * @this {any}
 * @param {any[]} args options, or stdout, stderr and whether to ignore their errors
 * @returns {any}
 */
export function Console(...args) {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this) || methodsOf.has(this)) {
    return Reflect.construct(Console, args);
  }
  const [first] = args;
  const isOptions = first && typeof first.write !== "function";
  const given = isOptions ? first : { stdout: first, stderr: args[1], ignoreErrors: args[2] };
  const { stdout, stderr = stdout, ignoreErrors = true, groupIndentation = 2 } = given;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write === "function") continue;
    throw coded(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", `Console expects a writable stream instance for ${name}`);
  }
  checkInteger("groupIndentation", groupIndentation, 0, 1000);
  const optionsFor = inspectOptionsOf(given);

  for (const [name, value] of Object.entries({ _stdout: stdout, _stderr: stderr, _ignoreErrors: !!ignoreErrors })) {
    Object.defineProperty(this, name, { value, writable: true, configurable: true });
  }
  /** @type {import("./console.js").Output} */
  const output = {
    write: (name, text) => (this._ignoreErrors ? writeQuietly(this[name], text) : this[name].write(text)),
    options: (name) => optionsFor(this[name]),
    groupIndentation,
  };
  methodsOf.set(this, consoleMethods(output, this));
  // A subclass's methods are bound too.
  for (const name of Object.keys(Console.prototype)) {
    this[name] = Object.defineProperty(this[name].bind(this), "name", { value: name });
  }
}

for (const name of Object.keys(globalMethods)) {
  /** @type {Record<string, (...args: unknown[]) => void>} */
  const named = {
    [name](...args) {
      const methods = methodsOf.get(this) ?? globalMethods;
      Reflect.get(methods, name)(...args);
    },
  };
  Object.assign(Console.prototype, named);
}

Object.defineProperty(Console, Symbol.hasInstance, {
  /** @type {(this: Function, value: any) => boolean} */
  value(value) {
    return (this === Console && value === console) || Object.prototype.isPrototypeOf.call(this.prototype, value);
  },
});

/**
 * @param {{ colorMode?: unknown, inspectOptions?: any }} given
 * @returns {(stream: any) => object}
 */
function inspectOptionsOf({ colorMode, inspectOptions }) {
  if (colorMode !== undefined && colorMode !== "auto" && typeof colorMode !== "boolean") {
    throw invalidValue("colorMode", colorMode, "must be one of: 'auto', true, false");
  }
  if (inspectOptions !== undefined) expectObject("options.inspectOptions", inspectOptions);
  if (inspectOptions?.colors !== undefined && colorMode !== undefined) {
    const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  return (stream) => {
    const colors = typeof colorMode === "boolean" ? colorMode : stream.isTTY && (stream.getColorDepth?.() ?? 4) > 2;
    return {
      ...(colors && { colors }),
      ...(inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions),
    };
  };
}

/**
 * @param {any} stream
 * @param {string} text
 */
export function writeQuietly(stream, text) {
  try {
    stream.once?.("error", ignore);
    stream.write(text, (/** @type {unknown} */ error) => {
      // The event follows this callback.
      if (error && !stream._writableState?.errorEmitted) stream.once?.("error", ignore);
    });
  } catch (error) {
    if (error instanceof RangeError && error.message.includes("call stack")) throw error;
  } finally {
    stream.removeListener?.("error", ignore);
  }
}
