// `Blob` and `File`: bytes that never change, with a media type.

import { Buffer } from "../globals/buffer.js";
import { bytesOf, isBinary } from "../internal/bytes.js";
import { wrongType } from "../internal/checks.js";
import { library } from "../internal/library.js";
import native from "../native.js";
import { describeClass, required, wellFormed } from "./interface.js";

/**
 * A blob's own bytes, which the caller must not change.
 *
 * @type {(blob: Blob) => Uint8Array}
 */
export let contentOf;

export class Blob {
  #bytes;
  #type;

  static {
    contentOf = (blob) => blob.#bytes;
  }

  /**
   * @param {Iterable<unknown>} [parts]
   * @param {{ type?: unknown } | null} [options]
   */
  constructor(parts = [], options = null) {
    if (typeof parts !== "object" || !parts?.[Symbol.iterator]) throw wrongType("sources", "a sequence", parts);
    this.#bytes = new Uint8Array(Buffer.concat(Array.from(parts, partBytes)).buffer);
    const type = `${options?.type ?? ""}`;
    this.#type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  /**
   * @param {number} [start]
   * @param {number} [end]
   * @param {string} [type]
   */
  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async text() {
    return withoutBom(native.decodeUtf8(this.#bytes));
  }

  async bytes() {
    return this.#bytes.slice();
  }

  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }

  stream() {
    return library("web/body-streams.js").streamOf(this.#bytes);
  }
}

export class File extends Blob {
  #name;
  #lastModified;

  /** @param {...any} args the parts, a name, and perhaps options */
  constructor(...args) {
    const [parts, name, options] = required(args, "fileBits", "fileName");
    super(parts, options);
    this.#name = wellFormed(name);
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

describeClass(Blob, ["size", "type"]);
describeClass(File, ["size", "type", "name", "lastModified"]);

/** @param {unknown} part */
function partBytes(part) {
  if (part instanceof Blob) return contentOf(part);
  return isBinary(part) ? bytesOf("part", part) : native.encodeUtf8(`${part}`);
}

/** @param {string} text */
export function withoutBom(text) {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}
