// Deriving keys with PBKDF2, scrypt and HKDF.

import native from "../../native.js";
import { checkInteger, coded, expectType, outOfRange } from "../checks.js";
import { digestLength, fixedHash } from "./algorithms.js";
import { bytesFrom, callBack, encoded, LARGEST_INT32 } from "./arguments.js";
import { secretFrom } from "./keys.js";

const LONGEST_INFO = 1024;
const DEFAULT_SCRYPT_MEMORY = 32 << 20;

/** @param {...unknown} args */
export const pbkdf2Sync = (...args) => preparePbkdf2(args)();
/** @param {...unknown} args */
export const scryptSync = (...args) => prepareScrypt(args)();
/** @param {...unknown} args */
export const hkdfSync = (...args) => prepareHkdf(args)();

/** @param {...unknown} args */
export function pbkdf2(...args) {
  const lacksDigest = typeof args[4] === "function";
  callBack(args[5], preparePbkdf2(lacksDigest ? args.slice(0, 4) : args));
}

/** @param {...unknown} args */
export function scrypt(...args) {
  const place = args[4] === undefined ? 3 : 4;
  callBack(args[place], prepareScrypt(args.slice(0, place)));
}

/** @param {...unknown} args */
export function hkdf(...args) {
  callBack(args[5], prepareHkdf(args));
}

/**
 * Like the other two, it checks the arguments and returns the work.
 *
 * @param {unknown[]} args
 */
function preparePbkdf2([password, salt, iterations, keylen, digest]) {
  expectType("digest", digest, "string");
  const passwordBytes = bytesFrom("password", password);
  const saltBytes = bytesFrom("salt", salt);
  const rounds = checkInteger("iterations", iterations, 1, LARGEST_INT32);
  const length = checkInteger("keylen", keylen, 0, LARGEST_INT32);
  const name = fixedHash("digest", digest);
  return () => encoded(derived(length, (key) => native.pbkdf2(name, passwordBytes, saltBytes, rounds, key)));
}

/** @param {any[]} args */
function prepareScrypt([password, salt, keylen, options]) {
  const passwordBytes = bytesFrom("password", password);
  const saltBytes = bytesFrom("salt", salt);
  const length = checkInteger("keylen", keylen, 0, LARGEST_INT32);
  const cost = scryptOption(options, "N", "cost") || 16_384;
  const blockSize = scryptOption(options, "r", "blockSize") || 8;
  const lanes = scryptOption(options, "p", "parallelization") || 1;
  const { maxmem = 0 } = options ?? {};
  const memory = checkInteger("maxmem", maxmem, 0, Number.MAX_SAFE_INTEGER) || DEFAULT_SCRYPT_MEMORY;

  const logCost = 31 - Math.clz32(cost);
  const invalid = (reason = "") =>
    coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params${reason}`);
  if (cost < 2 || cost !== 2 ** logCost) throw invalid();
  if (logCost >= 16 * blockSize || 128 * blockSize * (cost + 2 + lanes) > Math.min(memory, LARGEST_INT32)) {
    throw invalid(": error:030000AC:digital envelope routines::memory limit exceeded");
  }
  return () =>
    encoded(derived(length, (key) => native.scrypt(passwordBytes, saltBytes, logCost, blockSize, lanes, key)));
}

/**
 * @param {Record<string, unknown> | undefined} options
 * @param {string} short
 * @param {string} long
 */
function scryptOption(options, short, long) {
  const [name, other] = [short, long].filter((key) => options?.[key] !== undefined);
  if (other !== undefined) throw coded(Error, "ERR_CRYPTO_SCRYPT_INVALID_PARAMETER", "Invalid scrypt parameter");
  return name === undefined ? 0 : checkInteger(name, options?.[name], 0, 2 ** 32 - 1);
}

/** @param {unknown[]} args */
function prepareHkdf([digest, ikm, salt, info, keylen]) {
  expectType("digest", digest, "string");
  const secret = secretFrom("ikm", ikm);
  const saltBytes = bytesFrom("salt", salt);
  const infoBytes = bytesFrom("info", info);
  const length = checkInteger("length", keylen, 0, Number.MAX_SAFE_INTEGER);
  if (infoBytes.length > LONGEST_INFO) {
    throw outOfRange("info", `must not contain more than ${LONGEST_INFO} bytes`, infoBytes.length);
  }
  const name = fixedHash("digest", digest);
  if (length > 255 * digestLength(name)) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  return () => derived(length, (key) => native.hkdf(name, secret, saltBytes, infoBytes, key)).buffer;
}

/**
 * @param {number} length
 * @param {(key: Uint8Array) => boolean} fill
 */
function derived(length, fill) {
  const key = new Uint8Array(length);
  if (length > 0 && !fill(key)) throw new Error("Deriving bits failed");
  return key;
}
