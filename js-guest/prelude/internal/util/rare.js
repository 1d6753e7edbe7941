// The small functions of `util` that few programs use.

import { process } from "../../globals/process.js";
import { checkSignal } from "../../web/abort.js";
import { checkInteger, coded, expectType, invalidValue, wrongType } from "../checks.js";
import { inspect } from "../inspect.js";
import { userFrames } from "../stack.js";
import { absent } from "../unavailable.js";
import { differences } from "./diff.js";

const ONE_THREAD = "it runs one thread of JavaScript; use a plain AbortController";

export const transferableAbortController = absent("util.transferableAbortController", ONE_THREAD);
export const transferableAbortSignal = absent("util.transferableAbortSignal", ONE_THREAD);

/** @param {unknown} value */
export const toUSVString = (value) => `${value}`.toWellFormed();

/**
 * @param {unknown} signal
 * @param {unknown} resource
 */
export async function aborted(signal, resource) {
  const checked = checkSignal("signal", signal);
  if (Object(resource) !== resource) throw wrongType("resource", "of type object", resource);
  if (!checked.aborted) await new Promise((resolve) => checked.addEventListener("abort", resolve, { once: true }));
}

/** @param {(...args: unknown[]) => Promise<unknown>} original */
export function callbackify(original) {
  expectType("original", original, "function");
  /** @type {(this: unknown, ...args: any[]) => void} */
  const withCallback = function (...args) {
    const last = args.pop();
    expectType("last argument", last, "function");
    const callback = last.bind(this);
    Reflect.apply(original, this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(callback, reason || falsyRejection(reason)),
    );
  };
  return Object.defineProperties(withCallback, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

/** @param {unknown} reason */
function falsyRejection(reason) {
  return Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
}

/**
 * @param {string | string[]} actual
 * @param {string | string[]} expected
 */
export function diff(actual, expected) {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected })) {
    if (!Array.isArray(value)) expectType(name, value, "string");
    else for (const [index, item] of value.entries()) expectType(`${name}[${index}]`, item, "string");
  }
  return differences(actual, expected);
}

/** @param {number | object} [frameCount] or options, which change nothing: a source map is always used */
export function getCallSites(frameCount = 10) {
  const isOptions = typeof frameCount === "object" && frameCount !== null && !Array.isArray(frameCount);
  const count = isOptions ? 10 : checkInteger("frameCount", frameCount, 1, 200);
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", count + 1);
  const frames = userFrames(new Error()).slice(0, count);
  Reflect.set(Error, "stackTraceLimit", limit);
  return frames.map(({ name, file, line, column }) => {
    return { functionName: name, scriptId: file, scriptName: file, lineNumber: line, column, columnNumber: column };
  });
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: any }} [options]
 */
export function styleText(format, text, { validateStream = true, stream } = {}) {
  expectType("text", text, "string");
  expectType("options.validateStream", validateStream, "boolean");
  if (validateStream && stream !== undefined && !stream?.write && !stream?.pipe && !stream?.getWriter) {
    throw wrongType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  }
  const codes = [format].flat().flatMap((name) => {
    if (name === "none") return [];
    if (typeof name === "string" && Object.hasOwn(inspect.colors, name)) return [inspect.colors[name] ?? []];
    const names = Object.keys(inspect.colors).map((known) => `'${known}'`);
    throw invalidValue("format", name, `must be one of: ${names.join(", ")}`);
  });
  if (validateStream && !wantsColour(stream)) return text;
  return codes.reduceRight((inner, [on, off]) => {
    // Where a style inside this one ends, this one resumes. Bold and dim have one ending, so it must stay.
    const resumed = inner.replace(new RegExp(`\x1b\\[${off}m(?!$)`, "g"), `${off === 22 ? "$&" : ""}\x1b[${on}m`);
    return `\x1b[${on}m${resumed}\x1b[${off}m`;
  }, text);
}

/** @param {any} stream */
function wantsColour(stream) {
  const forced = process.env.FORCE_COLOR;
  if (forced !== undefined) return ["", "1", "2", "3", "true"].includes(forced);
  const target = stream ?? process.stdout;
  return Boolean(target.isTTY) && (target.getColorDepth?.() ?? 4) > 2;
}
