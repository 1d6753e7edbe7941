// `buffer.transcode`.

import { Buffer } from "../../globals/buffer.js";
import { coded } from "../checks.js";
import { checkBytes } from "./ranges.js";

const KNOWN = /^(ascii|binary|latin1|ucs-?2|utf-?16le|utf-?8)$/i;

/** @type {Record<string, RegExp>} the characters that an encoding lacks */
const LACKING = { ascii: /\P{ASCII}/gu, binary: /[^\0-\xff]/gu, latin1: /[^\0-\xff]/gu };

/** @type {(source: unknown, from: string, to: string) => Buffer} */
export function transcode(source, from, to) {
  const bytes = Buffer.from(checkBytes("source", source));
  if (bytes.length === 0) return bytes;
  if (!KNOWN.test(from) || !KNOWN.test(to)) {
    const code = "U_ILLEGAL_ARGUMENT_ERROR";
    throw Object.assign(coded(Error, code, `Unable to transcode Buffer [${code}]`), { errno: 1 });
  }
  const text = bytes.toString(from.toLowerCase() === "ascii" ? "latin1" : from);
  const lacking = LACKING[to.toLowerCase()];
  return Buffer.from(lacking ? text.replace(lacking, "?") : text, to);
}
