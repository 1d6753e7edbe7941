// `crypto.subtle`: digests, HMAC, PBKDF2 and HKDF.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { describeClass } from "../../web/interface.js";
import { bytesOf } from "../bytes.js";
import { coded } from "../checks.js";
import { unavailable } from "../unavailable.js";
import { fixedHash } from "./algorithms.js";
import { hkdfSync, pbkdf2Sync } from "./derive.js";
import { createCryptoKey, isSameSecret, secretFrom } from "./keys.js";
import { fillRandomly } from "./random.js";
import { bytesMember, checkKey, checkUsages, hashOf, member, nameOf, ONLY_HASHES, secretFor } from "./web-arguments.js";

export { CryptoKey } from "./keys.js";

const DERIVING = ["PBKDF2", "HKDF"];

export class SubtleCrypto {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} data
   */
  async digest(algorithm, data) {
    const bytes = bytesOf("data", data);
    const hasher = native.hasher(fixedHash("algorithm", hashOf(algorithm)));
    hasher.add(bytes);
    return hasher.result().buffer;
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} extractable
   * @param {string[]} usages
   */
  async generateKey(algorithm, extractable, usages) {
    const secret = fillRandomly(new Uint8Array(Math.ceil(hmacBits(algorithm) / 8)));
    return makeKey(secret, algorithm, extractable, usages);
  }

  /**
   * @param {string} format
   * @param {any} data
   * @param {unknown} algorithm
   * @param {unknown} extractable
   * @param {string[]} usages
   */
  async importKey(format, data, algorithm, extractable, usages) {
    const name = nameOf(algorithm, ["HMAC", ...DERIVING]);
    if (format === "raw") return makeKey(bytesOf("keyData", data), algorithm, extractable, usages);
    if (format !== "jwk" || name !== "HMAC") {
      throw new DOMException(`Unable to import ${name} key with format ${format}`, "NotSupportedError");
    }
    checkJwk(data, hashOf(member(algorithm, "hash")), extractable, usages);
    return makeKey(Buffer.from(data.k, "base64url"), algorithm, extractable, usages);
  }

  /**
   * @param {string} format
   * @param {unknown} key
   */
  async exportKey(format, key) {
    const { extractable, usages, algorithm } = checkKey(key);
    if (!extractable) throw new DOMException("key is not extractable", "InvalidAccessException");
    const secret = secretFrom("key", key);
    if (format === "raw") return secret.slice().buffer;
    if (format !== "jwk") throw new DOMException(`Unable to export a secret key as ${format}`, "NotSupportedError");
    const k = Buffer.from(secret).toString("base64url");
    return { key_ops: usages, ext: true, kty: "oct", k, alg: jwkName(hashOf(algorithm.hash)) };
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {unknown} data
   */
  async sign(algorithm, key, data) {
    return authenticate(algorithm, key, data, "sign").buffer;
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {unknown} signature
   * @param {unknown} data
   */
  async verify(algorithm, key, signature, data) {
    return isSameSecret(authenticate(algorithm, key, data, "verify"), bytesOf("signature", signature));
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {number | null} [length]
   */
  async deriveBits(algorithm, key, length = null) {
    return derive(algorithm, key, length, "deriveBits").slice().buffer;
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {unknown} wanted the new key's algorithm
   * @param {unknown} extractable
   * @param {string[]} usages
   */
  async deriveKey(algorithm, key, wanted, extractable, usages) {
    return makeKey(derive(algorithm, key, hmacBits(wanted), "deriveKey"), wanted, extractable, usages);
  }
}

for (const name of ["encrypt", "decrypt", "wrapKey", "unwrapKey"]) {
  const value = async () => {
    throw unavailable(`crypto.subtle.${name}`, ONLY_HASHES);
  };
  Object.defineProperty(SubtleCrypto.prototype, name, { value, writable: true, configurable: true });
}
describeClass(SubtleCrypto);

/** @type {SubtleCrypto} */
export const subtle = Object.create(SubtleCrypto.prototype);

/**
 * @param {Uint8Array} secret
 * @param {any} algorithm
 * @param {unknown} extractable
 * @param {string[]} usages
 */
function makeKey(secret, algorithm, extractable, usages) {
  const name = nameOf(algorithm, ["HMAC", ...DERIVING]);
  const checked = checkUsages(usages, name);
  if (name !== "HMAC") {
    if (extractable) throw new DOMException(`${name} keys are not extractable`, "SyntaxError");
    return createCryptoKey(secret, { name }, false, checked);
  }
  const hash = { name: hashOf(member(algorithm, "hash")) };
  const length = secret.length * 8;
  if (length === 0) throw new DOMException("Zero-length key is not supported", "DataError");
  if ((algorithm.length ?? length) !== length) throw new DOMException("Invalid key length", "DataError");
  return createCryptoKey(secret, { name, hash, length }, Boolean(extractable), checked);
}

/**
 * The length of a new key, which is that of the hash function's block by default.
 *
 * @param {any} algorithm
 * @returns {number}
 */
function hmacBits(algorithm) {
  nameOf(algorithm, ["HMAC"]);
  const hash = hashOf(member(algorithm, "hash"));
  return algorithm.length ?? (hash === "SHA-1" || hash === "SHA-256" ? 512 : 1024);
}

/** @param {string} hash */
function jwkName(hash) {
  return hash.replace("SHA-", "HS");
}

/**
 * @param {any} jwk
 * @param {string} hash
 * @param {unknown} extractable
 * @param {string[]} usages
 */
function checkJwk(jwk, hash, extractable, usages) {
  const problems = {
    "Invalid keyData": typeof jwk?.k !== "string",
    'Invalid JWK "kty" Parameter': jwk?.kty !== "oct",
    'Invalid JWK "use" Parameter': (jwk?.use ?? "sig") !== "sig",
    "Key operations and usage mismatch": jwk?.key_ops && usages.some((usage) => !jwk.key_ops.includes(usage)),
    'JWK "ext" Parameter and extractable mismatch': jwk?.ext === false && extractable,
    'JWK "alg" does not match the requested algorithm': (jwk?.alg ?? jwkName(hash)) !== jwkName(hash),
  };
  const [message] = Object.entries(problems).find(([, isSo]) => isSo) ?? [];
  if (message !== undefined) throw new DOMException(message, "DataError");
}

/**
 * @param {unknown} algorithm
 * @param {unknown} key
 * @param {unknown} data
 * @param {string} usage
 */
function authenticate(algorithm, key, data, usage) {
  const secret = secretFor(key, nameOf(algorithm, ["HMAC"]), usage);
  const hasher = native.hasher(fixedHash("hash", checkKey(key).algorithm.hash?.name), secret);
  hasher.add(bytesOf("data", data));
  return hasher.result();
}

/**
 * @param {unknown} algorithm
 * @param {unknown} key
 * @param {number | null} bits
 * @param {string} usage
 */
function derive(algorithm, key, bits, usage) {
  const name = nameOf(algorithm, DERIVING);
  const hash = hashOf(member(algorithm, "hash"));
  const salt = bytesMember(algorithm, "salt");
  const secret = secretFor(key, name, usage);
  if (bits === null) throw new DOMException("length cannot be null", "OperationError");
  if (bits % 8 !== 0) throw new DOMException("length must be a multiple of 8", "OperationError");
  if (name === "HKDF") return bytesOf("key", hkdfSync(hash, secret, salt, bytesMember(algorithm, "info"), bits / 8));
  const iterations = member(algorithm, "iterations");
  if (iterations === 0) throw new DOMException("iterations cannot be zero", "OperationError");
  return bytesOf("key", pbkdf2Sync(secret, salt, iterations, bits / 8, hash));
}
