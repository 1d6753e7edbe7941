// `process.emitWarning`, and the listener that prints a warning.

import { process } from "../../globals/process.js";
import { expectType, wrongType } from "../checks.js";

/**
 * @param {unknown} warning
 * @param {any} [type] or an object with `type`, `code` and `detail`
 * @param {any} [code]
 */
export function emitWarning(warning, type, code) {
  const isOptions = typeof type === "object" && type !== null && !Array.isArray(type);
  const given = isOptions
    ? { ...type, type: type.type || undefined }
    : typeof type === "function"
      ? {}
      : { type, code };
  if (given.type !== undefined) expectType("type", given.type, "string");
  if (typeof given.code === "function") given.code = undefined;
  if (given.code !== undefined) expectType("code", given.code, "string");

  const error = typeof warning === "string" ? errorFor(warning, given) : warning;
  if (!(error instanceof Error)) throw wrongType("warning", "of type string or an instance of Error", warning);
  const isDeprecation = error.name === "DeprecationWarning";
  if (isDeprecation && Reflect.get(process, "noDeprecation")) return;
  process.nextTick(() => {
    if (isDeprecation && Reflect.get(process, "throwDeprecation")) throw error;
    process.emit("warning", error);
  });
}

/**
 * @param {string} message
 * @param {{ type?: string, code?: string, detail?: unknown }} given
 */
function errorFor(message, { type, code, detail }) {
  const error = Object.assign(new Error(message), { name: type || "Warning" });
  return Object.assign(error, code !== undefined && { code }, typeof detail === "string" && { detail });
}

/** @param {unknown} warning */
export function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const { code, detail } = /** @type {{ code?: string, detail?: unknown }} */ (warning);
  const text = Error.prototype.toString.call(warning);
  process.stderr.write(`${code ? `[${code}] ` : ""}${text}\n${typeof detail === "string" ? `${detail}\n` : ""}`);
}
