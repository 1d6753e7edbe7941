// How `crypto.subtle` takes algorithms, keys and bytes.

import { bytesOf } from "../bytes.js";
import { coded, wrongType } from "../checks.js";
import { unavailable } from "../unavailable.js";
import { CryptoKey, secretFrom } from "./keys.js";

export const ONLY_HASHES =
  "crypto has hashes, HMAC, PBKDF2, scrypt, HKDF and randomness; use a package in plain JavaScript, such as @noble/ciphers or @noble/curves";

const HASHES = ["SHA-1", "SHA-256", "SHA-384", "SHA-512"];
const MISSING = /^(AES-|RSA|ECD|ED(25519|448)$|X(25519|448)$)/;

/**
 * The algorithm's name in its usual spelling, if it is one of `names`.
 *
 * @param {any} algorithm
 * @param {string[]} names
 */
export function nameOf(algorithm, names) {
  const name = `${typeof algorithm === "object" ? member(algorithm, "name") : algorithm}`;
  const upper = name.toUpperCase();
  if (names.includes(upper)) return upper;
  if (names !== HASHES && MISSING.test(upper)) throw unavailable(`The algorithm ${name}`, ONLY_HASHES);
  throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
}

/** @param {unknown} algorithm */
export function hashOf(algorithm) {
  return nameOf(algorithm, HASHES);
}

/**
 * @param {any} algorithm
 * @param {string} name
 */
export function member(algorithm, name) {
  const value = algorithm?.[name];
  if (value === undefined) throw coded(TypeError, "ERR_MISSING_OPTION", `algorithm.${name} is required`);
  return value;
}

/**
 * The bytes of a key that is for this algorithm and this use.
 *
 * @param {unknown} key
 * @param {string} algorithm
 * @param {string} usage
 */
export function secretFor(key, algorithm, usage) {
  const checked = checkKey(key);
  if (checked.algorithm.name !== algorithm || !checked.usages.includes(usage)) {
    throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
  }
  return secretFrom("key", key);
}

/** @param {unknown} key */
export function checkKey(key) {
  if (key instanceof CryptoKey) return key;
  throw wrongType("key", "an instance of CryptoKey", key);
}

/**
 * @param {Iterable<string>} usages
 * @param {string} algorithm
 */
export function checkUsages(usages, algorithm) {
  const allowed = algorithm === "HMAC" ? ["sign", "verify"] : ["deriveKey", "deriveBits"];
  const unique = [...new Set(usages)];
  if (unique.length === 0) throw new DOMException("Usages cannot be empty when importing a secret key.", "SyntaxError");
  if (unique.every((usage) => allowed.includes(usage))) return unique;
  throw new DOMException(
    `Unsupported key usage for ${algorithm === "HMAC" ? "an" : "a"} ${algorithm} key`,
    "SyntaxError",
  );
}

/**
 * @param {any} algorithm
 * @param {string} name
 */
export function bytesMember(algorithm, name) {
  return bytesOf(`algorithm.${name}`, member(algorithm, name));
}
