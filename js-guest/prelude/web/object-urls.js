// The `blob:` URLs that stand for blobs.

import { wrongType } from "../internal/checks.js";
import native from "../native.js";
import { Blob } from "./blob.js";
import { wellFormed } from "./interface.js";

/** @type {Map<string | undefined, Blob>} */
const blobs = new Map();

/** @param {unknown} url */
function keyOf(url) {
  const parts = native.parseUrl(wellFormed(url), undefined);
  return parts && parts.protocol + parts.pathname;
}

/** @param {unknown} blob */
export function createObjectURL(blob) {
  if (!(blob instanceof Blob)) throw wrongType("obj", "an instance of Blob", blob);
  const digits = native.entropy(16).toHex();
  const url = `blob:nodedata:${digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")}`;
  blobs.set(url, blob);
  return url;
}

/** @param {unknown} url */
export function revokeObjectURL(url) {
  blobs.delete(keyOf(url));
}

/** @param {unknown} url */
export function resolveObjectURL(url) {
  const blob = blobs.get(keyOf(url));
  return blob && new Blob([blob], { type: blob.type });
}
