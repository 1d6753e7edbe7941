// `Hash`, `Hmac` and `hash`. The first two are functions, because Node lets them be called without `new`.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { checkInteger, coded, expectObject, expectType, invalidValue, wrongType } from "../checks.js";
import { becomeTransformOnUse } from "../lazy-transform.js";
import { findHash, fixedHash, makeHasher } from "./algorithms.js";
import { bytesFrom, encoded } from "./arguments.js";
import { secretFrom } from "./keys.js";

/** @typedef {Record<string, any> | undefined} Options */

/** @type {WeakMap<object, { name: string, hasher: import("../../native.js").Hasher, options: Options, isDone: boolean }>} */
const states = new WeakMap();

/**
 * @this {any}
 * @param {any} algorithm a name, or a `Hash` to carry on from
 * @param {Options} [options]
 * @returns {any}
 */
export function Hash(algorithm, options) {
  if (!(this instanceof Hash)) return Reflect.construct(Hash, [algorithm, options]);
  const original = states.get(algorithm);
  if (original === undefined) expectType("algorithm", algorithm, "string");
  const length = outputLength(options);
  const name = original?.name ?? findHash(algorithm);
  if (name === undefined) throw new Error("Digest method not supported");
  const hasher = makeHasher(name, length, original?.hasher);
  if (hasher === undefined) {
    throw coded(
      Error,
      "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH",
      "error:030000B2:digital envelope routines::not XOF or invalid length",
    );
  }
  states.set(this, { name, hasher, options, isDone: false });
}

/**
 * @this {any}
 * @param {unknown} algorithm
 * @param {unknown} key
 * @param {Options} [options]
 * @returns {any}
 */
export function Hmac(algorithm, key, options) {
  if (!(this instanceof Hmac)) return Reflect.construct(Hmac, [algorithm, key, options]);
  expectType("hmac", algorithm, "string");
  const secret = secretFrom("key", key, options?.encoding);
  const name = fixedHash("hmac", algorithm);
  states.set(this, { name, hasher: native.hasher(name, secret), options, isDone: false });
}

/** @type {ThisType<any> & Record<string, Function>} */
const shared = {
  /**
   * @param {unknown} data
   * @param {unknown} [encoding]
   */
  update(data, encoding) {
    unfinished(this).hasher.add(dataFrom("data", data, encoding));
    return this;
  },

  /**
   * @param {unknown} chunk
   * @param {string} encoding
   * @param {() => void} callback
   */
  _transform(chunk, encoding, callback) {
    stateOf(this).hasher.add(dataFrom("chunk", chunk, encoding));
    callback();
  },

  /** @param {() => void} callback */
  _flush(callback) {
    this.push(encoded(stateOf(this).hasher.result()));
    callback();
  },
};

Object.assign(Hash.prototype, shared, {
  /** @param {Options} [options] */
  copy(options) {
    unfinished(this);
    return Reflect.construct(Hash, [this, options]);
  },

  /** @param {unknown} [encoding] */
  digest(encoding) {
    const state = unfinished(this);
    const result = encoded(state.hasher.result(), encoding);
    state.isDone = true;
    return result;
  },
});

Object.assign(Hmac.prototype, shared, {
  /** @param {unknown} [encoding] */
  digest(encoding) {
    const state = stateOf(this);
    const result = encoded(state.isDone ? new Uint8Array() : state.hasher.result(), encoding);
    state.isDone = true;
    return result;
  },
});

for (const Class of [Hash, Hmac]) becomeTransformOnUse(Class, (instance) => stateOf(instance).options);

/**
 * @param {any} algorithm
 * @param {unknown} input
 * @param {any} [options] or the output's encoding
 */
export function hash(algorithm, input, options = {}) {
  expectType("algorithm", algorithm, "string");
  const bytes = dataFrom("input", input);
  if (typeof options !== "string") expectObject("options", options);
  const { outputEncoding = "hex" } = typeof options === "string" ? { outputEncoding: options } : options;
  expectType("outputEncoding", outputEncoding, "string");
  if (!Buffer.isEncoding(outputEncoding) && outputEncoding.toLowerCase() !== "buffer") {
    throw invalidValue("outputEncoding", outputEncoding);
  }
  const length = outputLength(options);
  const name = findHash(algorithm);
  if (name === undefined) throw coded(Error, "ERR_OSSL_EVP_UNSUPPORTED", `Digest method ${algorithm} is not supported`);
  const hasher = makeHasher(name, length);
  if (hasher === undefined) {
    throw new Error(`Output length ${length} is invalid for ${algorithm}, which does not support XOF`);
  }
  hasher.add(bytes);
  return encoded(hasher.result(), outputEncoding);
}

/** @param {Options} options */
function outputLength(options) {
  const length = options?.outputLength;
  return length === undefined ? undefined : checkInteger("options.outputLength", length, 0, 2 ** 32 - 1);
}

/**
 * @param {string} name
 * @param {unknown} data
 * @param {unknown} [encoding]
 */
function dataFrom(name, data, encoding) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw wrongType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
  }
  if (encoding === "hex" && typeof data === "string" && data.length % 2 === 1) {
    throw invalidValue("encoding", encoding, `is invalid for data of length ${data.length}`);
  }
  return bytesFrom(name, data, encoding);
}

/** @param {object} instance */
function stateOf(instance) {
  const state = states.get(instance);
  if (state === undefined) throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type Hash');
  return state;
}

/** @param {object} instance */
function unfinished(instance) {
  const state = stateOf(instance);
  if (state.isDone) throw coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
  return state;
}
