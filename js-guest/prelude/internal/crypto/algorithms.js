// The hash functions, and the names that OpenSSL knows them by.

import { Buffer } from "../../globals/buffer.js";
import native from "../../native.js";
import { coded, expectType } from "../checks.js";
import { unavailable } from "../unavailable.js";

/** @import { Hasher } from "../../native.js" */

/** @type {Record<string, number>} the functions whose output has any length, with their strength in bits */
const EXTENDABLE = { shake128: 128, shake256: 256 };
const MISSING = /^(blake2[bs]-?\d+|md5-sha1|(rsa-)?sm3\w*)$/i;

/** @type {Record<string, string[]>} the other names that `getHashes` lists */
const ALIASES = {
  md5: ["RSA-MD5", "md5WithRSAEncryption", "ssl3-md5"],
  ripemd160: ["RSA-RIPEMD160", "ripemd", "ripemd160WithRSA", "rmd160"],
  sha1: ["RSA-SHA1", "RSA-SHA1-2", "sha1WithRSAEncryption", "ssl3-sha1"],
};
for (const name of native.hashNames) {
  const long = name.startsWith("sha3-") ? `id-rsassa-pkcs1-v1_5-with-${name}` : `${name}WithRSAEncryption`;
  ALIASES[name] ??= [`RSA-${name.toUpperCase().replace("512-", "512/")}`, long];
}
for (const name of Object.keys(EXTENDABLE)) ALIASES[name] = [];

/** @type {Map<string, string>} */
const BY_SPELLING = new Map();
for (const [name, aliases] of Object.entries(ALIASES)) {
  for (const spelling of [name, ...aliases]) BY_SPELLING.set(spelling.toLowerCase(), name);
}

export function getHashes() {
  return Object.entries(ALIASES).flat(2).sort();
}

/**
 * The guest's name for a hash function, if OpenSSL would know it.
 *
 * @param {string} spelling
 */
export function findHash(spelling) {
  if (MISSING.test(spelling)) throw unavailable(`The hash ${spelling}`, "use one that crypto.getHashes() lists");
  const lower = spelling.toLowerCase();
  const plain = lower.replace(/^(sha|shake|ripemd)(?:2?-)(?=\d)/, "$1").replace(/^sha512\//, "sha512-");
  return BY_SPELLING.get(lower) ?? BY_SPELLING.get(plain);
}

/**
 * The same for an HMAC or a derived key, which need an output of fixed length.
 *
 * @param {string} argument
 * @param {any} spelling
 */
export function fixedHash(argument, spelling) {
  expectType(argument, spelling, "string");
  const name = findHash(spelling);
  if (name !== undefined && !(name in EXTENDABLE)) return name;
  throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${spelling}`);
}

/** @param {string} name */
export function digestLength(name) {
  return native.hasher(name).result().length;
}

/**
 * A hasher, or nothing if the function cannot give `length` bytes.
 *
 * @param {string} name
 * @param {number | undefined} length
 * @param {Hasher} [original] one whose input it starts with
 * @returns {Hasher | undefined}
 */
export function makeHasher(name, length, original) {
  const strength = EXTENDABLE[name];
  if (strength !== undefined) {
    return new Shake(strength, length ?? strength / 8, original instanceof Shake ? original.pieces : []);
  }
  if (length === undefined || length === digestLength(name)) return original?.copy() ?? native.hasher(name);
}

class Shake {
  /**
   * @param {number} strength
   * @param {number} length
   * @param {Uint8Array[]} pieces
   */
  constructor(strength, length, pieces) {
    this.strength = strength;
    this.length = length;
    this.pieces = [...pieces];
  }

  /** @param {Uint8Array} bytes */
  add(bytes) {
    this.pieces.push(new Uint8Array(bytes));
  }

  result() {
    const output = new Uint8Array(this.length);
    native.shake(this.strength, Buffer.concat(this.pieces), output);
    return output;
  }

  copy() {
    return new Shake(this.strength, this.length, this.pieces);
  }
}
