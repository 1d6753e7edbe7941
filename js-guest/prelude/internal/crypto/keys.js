// Secret keys, as Node's `KeyObject` and as the web's `CryptoKey`. There is no other kind.

import { describeClass } from "../../web/interface.js";
import { isBinary } from "../bytes.js";
import { coded, expectObject, invalidValue, wrongType } from "../checks.js";
import { bytesFrom, encoded } from "./arguments.js";

/** @typedef {{ name: string, hash?: { name: string }, length?: number }} KeyAlgorithm */

/** @type {WeakMap<object, Uint8Array>} */
const secrets = new WeakMap();
/** What the constructors must be given, so that only this file can make a key. */
const PERMIT = Symbol();

export class KeyObject {
  /** @param {unknown} permit */
  constructor(permit) {
    if (permit !== PERMIT) throw invalidValue("type", permit);
  }

  /** @param {unknown} key */
  static from(key) {
    if (!(key instanceof CryptoKey)) throw wrongType("key", "an instance of CryptoKey", key);
    return createSecretKey(secretFrom("key", key));
  }

  get type() {
    return "secret";
  }

  /** @param {unknown} other */
  equals(other) {
    if (!(other instanceof KeyObject)) throw wrongType("otherKeyObject", "an instance of KeyObject", other);
    return isSameSecret(secretFrom("this", this), secretFrom("otherKeyObject", other));
  }
}

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return secretFrom("this", this).length;
  }

  /** @param {{ format?: unknown }} [options] */
  export(options = {}) {
    expectObject("options", options);
    const { format = "buffer" } = options;
    const bytes = secretFrom("this", this).slice();
    if (format === "buffer") return encoded(bytes);
    if (format === "jwk") return { kty: "oct", k: encoded(bytes, "base64url") };
    throw invalidValue("options.format", format, "must be one of: undefined, 'buffer', 'jwk'");
  }
}

export class CryptoKey {
  #facts;

  /**
   * @param {unknown} permit
   * @param {{ algorithm: KeyAlgorithm, extractable: boolean, usages: string[] }} facts
   */
  constructor(permit, facts) {
    if (permit !== PERMIT) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    this.#facts = facts;
  }

  get type() {
    return "secret";
  }

  get extractable() {
    return this.#facts.extractable;
  }

  get algorithm() {
    return this.#facts.algorithm;
  }

  get usages() {
    return [...this.#facts.usages];
  }
}

describeClass(KeyObject);
describeClass(CryptoKey, ["type", "extractable", "algorithm", "usages"]);

/**
 * @param {unknown} key
 * @param {unknown} [encoding]
 */
export function createSecretKey(key, encoding) {
  const object = new SecretKeyObject(PERMIT);
  secrets.set(object, bytesFrom("key", key, encoding).slice());
  return object;
}

/**
 * @param {Uint8Array} secret
 * @param {KeyAlgorithm} algorithm
 * @param {boolean} extractable
 * @param {string[]} usages
 */
export function createCryptoKey(secret, algorithm, extractable, usages) {
  const key = new CryptoKey(PERMIT, { algorithm, extractable, usages });
  secrets.set(key, new Uint8Array(secret));
  return key;
}

/**
 * The bytes of a key of either class, of a string or of a buffer.
 *
 * @param {string} name
 * @param {any} key
 * @param {unknown} [encoding]
 */
export function secretFrom(name, key, encoding) {
  if (typeof key === "string" || isBinary(key)) return bytesFrom(name, key, encoding);
  const secret = secrets.get(key);
  if (secret !== undefined) return secret;
  const kinds = "ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey";
  throw wrongType(name, `of type string or an instance of ${kinds}`, key);
}

/**
 * Takes the same time wherever the two differ.
 *
 * @param {Uint8Array} left
 * @param {Uint8Array} right
 */
export function isSameSecret(left, right) {
  if (left.length !== right.length) return false;
  return left.reduce((difference, byte, index) => difference | (byte ^ (right[index] ?? 0)), 0) === 0;
}
