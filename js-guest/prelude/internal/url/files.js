// Converts between `file:` URLs and paths.

import { Buffer } from "../../globals/buffer.js";
import { process } from "../../globals/process.js";
import { URL } from "../../web/url.js";
import { coded, expectType, invalidValue, wrongType } from "../checks.js";
import { library } from "../library.js";
import { builtIn } from "../modules/built-ins.js";
import { resolve } from "../path.js";

/** @typedef {{ windows?: boolean } | null} Options */

/**
 * Other implementations of `URL` count too, but not the legacy `Url`.
 *
 * @param {any} value
 */
export function isUrl(value) {
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

/** @type {(given: unknown, options?: Options) => string} */
export function fileURLToPath(given, options) {
  const url = fileUrlOf(given);
  if (options?.windows ? /%(2f|5c)/i.test(url.pathname) : /%2f/i.test(url.pathname)) {
    throw invalidPath(url, `must not include encoded ${options?.windows ? "\\ or /" : "/"} characters`);
  }
  return decodeURIComponent(escapedPath(url, options));
}

/** @type {(given: unknown, options?: Options) => Buffer} */
export function fileURLToPathBuffer(given, options) {
  const path = escapedPath(fileUrlOf(given), options);
  return builtIn("querystring").unescapeBuffer(Buffer.from(path).toString("latin1"));
}

/** @type {(path: string, options?: Options) => URL} */
export function pathToFileURL(path, options) {
  expectType("path", path, "string");
  if (!options?.windows) return urlOf("", resolve(path), path.endsWith("/"));
  const isFolder = /[\\/]$/.test(path);
  const whole = path.startsWith("\\\\") ? path : builtIn("path/win32").resolve(path);
  const plain = whole
    .replace(/^\\\\\?\\UNC\\/, "\\\\")
    .replace(/^\\\\\?\\/, "")
    .replaceAll("\\", "/");
  if (!plain.startsWith("//")) return urlOf("", plain[0] === "/" ? plain : `/${plain}`, isFolder);
  const end = plain.indexOf("/", 2);
  if (end > 2) return urlOf(plain.slice(2, end), plain.slice(end), isFolder);
  const reason = end === -1 ? "Missing UNC resource path" : "Empty UNC servername";
  throw invalidValue("path", path, reason);
}

/** @type {(host: string, path: string, isFolder: boolean) => URL} */
function urlOf(host, path, isFolder) {
  const escaped = encodeURI(path.toWellFormed()).replace(/[#?]/g, encodeURIComponent).replaceAll("~", "%7E");
  return new URL(`file://${host}${escaped}${isFolder && !path.endsWith("/") ? "/" : ""}`);
}

/** @type {(given: any) => URL} */
function fileUrlOf(given) {
  const url = typeof given === "string" ? new URL(given) : given;
  if (!isUrl(url)) throw wrongType("path", "of type string or an instance of URL", given);
  if (url.protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  return url;
}

/** @type {(url: URL, options?: Options) => string} */
function escapedPath(url, options) {
  const { hostname, pathname } = url;
  if (!options?.windows) {
    if (hostname === "") return pathname;
    throw coded(
      TypeError,
      "ERR_INVALID_FILE_URL_HOST",
      `File URL host must be "localhost" or empty on ${process.platform}`,
    );
  }
  const path = pathname.replaceAll("/", "\\");
  if (hostname !== "") return `\\\\${library("internal/url/domains.js").domainToUnicode(hostname)}${path}`;
  if (!/^\\[a-z](:|%3a)/i.test(path)) throw invalidPath(url, "must be absolute");
  return path.slice(1);
}

/** @type {(input: URL, reason: string) => Error} */
function invalidPath(input, reason) {
  return Object.assign(coded(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${reason}`), { input });
}
