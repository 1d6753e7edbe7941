// The module `string_decoder`: text from bytes that come in pieces, with no character split.

import { Buffer } from "../globals/buffer.js";
import { encodingNamed } from "../internal/buffer/encodings.js";
import { coded, wrongType } from "../internal/checks.js";

/**
 * @typedef {{ held: Uint8Array, total: number, toText: (bytes: Uint8Array) => string }} State
 * @typedef {(bytes: Uint8Array, heldBefore: number) => [held: number, total: number]} Tail
 */

const STATE = Symbol("state");
const NOTHING = new Uint8Array();

/** @type {Record<string, string>} */
const USUAL_NAMES = { "utf-8": "utf8", "ucs-2": "utf16le", ucs2: "utf16le", "utf-16le": "utf16le", binary: "latin1" };

/** @type {Tail} */
const base64Tail = (bytes) => [bytes.length % 3, 3];

/** @type {Record<string, Tail>} how many of the last bytes start a character, and how many the whole of it has */
const TAILS = {
  base64: base64Tail,
  base64url: base64Tail,
  utf8(bytes) {
    for (let held = 1; held <= 3; held++) {
      const ones = Math.clz32(~((bytes[bytes.length - held] ?? 0) << 24));
      if (ones !== 1) return ones > held && ones <= 4 ? [held, ones] : [0, 0];
    }
    return [0, 0];
  },
  utf16le(bytes, heldBefore) {
    const startsPair = (/** @type {number} */ index) => ((bytes[index] ?? 0) & 0xfc) === 0xd8;
    if (bytes.length === 3 && heldBefore > 0 && startsPair(1)) return [3, 4];
    if (bytes.length % 2 === 1) return [1, 2];
    return startsPair(bytes.length - 1) ? [2, 4] : [0, 0];
  },
};

/**
 * Not a class, because packages call it on objects of their own.
 *
 * @this {any}
 * @param {unknown} [encoding]
 */
function StringDecoder(encoding) {
  const { toText } = encodingNamed(encoding || "utf8");
  const name = String(encoding || "utf8").toLowerCase();
  this.encoding = USUAL_NAMES[name] ?? name;
  this[STATE] = { held: NOTHING, total: 0, toText };
}

/** @type {(decoder: any) => State} */
function stateOf(decoder) {
  if (decoder?.[STATE]) return decoder[STATE];
  throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type StringDecoder');
}

/** @type {ThisType<any>} */
const members = {
  /** @param {unknown} piece */
  write(piece) {
    if (typeof piece === "string") return piece;
    if (!ArrayBuffer.isView(piece)) throw wrongType("buf", "an instance of Buffer, TypedArray, or DataView", piece);
    const state = stateOf(this);
    const added = new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength);
    const bytes = state.held.length === 0 ? added : Buffer.concat([state.held, added]);
    const [held, total] = TAILS[this.encoding]?.(bytes, state.held.length) ?? [0, 0];
    state.held = held === 0 ? NOTHING : new Uint8Array(bytes.subarray(-held));
    state.total = held === 0 ? 0 : total;
    return state.toText(held === 0 ? bytes : bytes.subarray(0, -held));
  },

  /** @param {unknown} [piece] */
  end(piece) {
    const text = piece === undefined ? "" : this.write(piece);
    const state = stateOf(this);
    const rest = this.encoding === "utf16le" ? state.held.subarray(0, state.held.length & ~1) : state.held;
    Object.assign(state, { held: NOTHING, total: 0 });
    return text + state.toText(rest);
  },

  /** @type {(piece: Uint8Array, offset: number) => string} */
  text(piece, offset) {
    this.end();
    return this.write(piece.subarray(offset));
  },

  get lastChar() {
    return Buffer.concat([stateOf(this).held], 4);
  },

  get lastNeed() {
    return stateOf(this).total - stateOf(this).held.length;
  },

  get lastTotal() {
    return stateOf(this).total;
  },
};

Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(members));

export default { StringDecoder };
