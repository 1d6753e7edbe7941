// `openAsBlob`. The file is read at once, so the blob outlasts a change to it.

import { Blob } from "../../web/blob.js";
import { expectObject, expectType } from "../checks.js";
import { pathOf } from "./arguments.js";
import { operations } from "./operations.js";

/** @type {(path: unknown, options?: { type?: string }) => Promise<Blob>} */
export function openAsBlob(path, options = {}) {
  expectObject("options", options);
  const type = options.type || "";
  expectType("options.type", type, "string");
  return Promise.resolve(new Blob([operations.read(pathOf(path), false, undefined)], { type }));
}
