// `crypto`: hashes, derived keys and randomness. Ciphers, signatures and key pairs have only their names.

import { bytesOf, isBinary } from "../internal/bytes.js";
import { coded, wrongType } from "../internal/checks.js";
import { getHashes } from "../internal/crypto/algorithms.js";
import { BINARY } from "../internal/crypto/arguments.js";
import * as derive from "../internal/crypto/derive.js";
import { Hash, Hmac, hash } from "../internal/crypto/hash.js";
import { createSecretKey, isSameSecret, KeyObject } from "../internal/crypto/keys.js";
import {
  generateKey,
  generateKeySync,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID,
} from "../internal/crypto/random.js";
import { ONLY_HASHES } from "../internal/crypto/web-arguments.js";
import { defineLazily } from "../internal/library.js";
import { absent } from "../internal/unavailable.js";
import { crypto as webcrypto } from "../web/crypto.js";

const MISSING = `Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Sign Verify X509Certificate checkPrime
  checkPrimeSync createCipheriv createDecipheriv createDiffieHellman createDiffieHellmanGroup createECDH createPrivateKey
  createPublicKey createSign createVerify diffieHellman generateKeyPair generateKeyPairSync generatePrime generatePrimeSync
  getCipherInfo getDiffieHellman privateDecrypt privateEncrypt publicDecrypt publicEncrypt secureHeapUsed setEngine setFips
  sign verify`;

/** Packages read these as they load, whether or not they go on to use RSA. */
const constants = {
  RSA_PKCS1_PADDING: 1,
  RSA_NO_PADDING: 3,
  RSA_PKCS1_OAEP_PADDING: 4,
  RSA_X931_PADDING: 5,
  RSA_PKCS1_PSS_PADDING: 6,
  RSA_PSS_SALTLEN_DIGEST: -1,
  RSA_PSS_SALTLEN_MAX_SIGN: -2,
  RSA_PSS_SALTLEN_AUTO: -2,
};

/**
 * @param {unknown} left
 * @param {unknown} right
 */
function timingSafeEqual(left, right) {
  if (!isBinary(left)) throw wrongType("buf1", BINARY, left);
  if (!isBinary(right)) throw wrongType("buf2", BINARY, right);
  if (left.byteLength !== right.byteLength) {
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return isSameSecret(bytesOf("buf1", left), bytesOf("buf2", right));
}

const crypto = {
  ...Object.fromEntries(MISSING.split(/\s+/).map((name) => [name, absent(`crypto.${name}`, ONLY_HASHES)])),
  ...derive,
  constants,
  createHash: (/** @type {unknown[]} */ ...args) => Reflect.construct(Hash, args),
  createHmac: (/** @type {unknown[]} */ ...args) => Reflect.construct(Hmac, args),
  createSecretKey,
  generateKey,
  generateKeySync,
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  getHashes,
  getRandomValues: (/** @type {ArrayBufferView} */ array) => webcrypto.getRandomValues(array),
  Hash,
  Hmac,
  hash,
  KeyObject,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID,
  timingSafeEqual,
  webcrypto,
};

defineLazily(crypto, "subtle", () => webcrypto.subtle);
for (const name of ["prng", "pseudoRandomBytes", "rng"]) defineLazily(crypto, name, () => randomBytes, false);

export default crypto;
