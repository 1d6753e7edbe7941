// `fetch`, over `http_read` and `http_write`. The host follows redirects, and decides which headers are sent.

import { start } from "../internal/started.js";
import { unavailable } from "../internal/unavailable.js";
import { take } from "./body.js";
import { Request } from "./request.js";
import { responseTo } from "./response.js";

const READS = ["GET", "HEAD"];
const WRITES = ["POST", "PUT", "PATCH", "DELETE"];

/**
 * @param {unknown} input a `Request`, or anything whose string is a URL
 * @param {Record<string, any> | null} [init]
 */
export async function fetch(input, init) {
  const request = new Request(input, init);
  checkSupported(request);
  request.signal.throwIfAborted();

  // Made now, while the script's own frames are on the stack.
  const failure = new TypeError("fetch failed");
  const { signal } = request;
  // The host takes a request whole, so a stream is read to its end first.
  const taken = take(request, signal);
  const content = taken instanceof Promise ? await taken : taken;
  signal.throwIfAborted();
  const { result, cancel } = send(request, content ?? undefined);
  const abort = () => cancel(signal.reason);
  signal.addEventListener("abort", abort);
  try {
    return responseTo(JSON.parse(await result), request);
  } catch (/** @type {any} */ error) {
    throw signal.aborted ? signal.reason : explain(failure, error);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

/**
 * The one place where the host is called.
 *
 * @param {Request} request
 * @param {string | Uint8Array} [content]
 */
function send(request, content) {
  const { url, method } = request;
  const body = content instanceof Uint8Array ? { body: content.toBase64(), encoding: "base64" } : { body: content };
  const args = { url, method, headers: Object.fromEntries(request.headers), ...body };
  return start(READS.includes(method) ? "http_read" : "http_write", args);
}

/**
 * A failure of the network is as in Node, with the reason as its cause. A refusal, which Node has no form for, says
 * why in its message. Both have the tool's code.
 *
 * @param {TypeError} failure
 * @param {Error & { code?: string }} error
 */
function explain(failure, error) {
  if (error.code === undefined) return error;
  if (error.code !== "failed") failure.message += `: ${error.message}`;
  else Object.defineProperty(failure, "cause", { value: error, writable: true, configurable: true });
  return Object.assign(failure, { code: error.code });
}

/** @param {Request} request */
function checkSupported(request) {
  if (!READS.includes(request.method) && !WRITES.includes(request.method.toUpperCase())) {
    throw unavailable(`The method ${request.method}`, `use one of ${[...READS, ...WRITES].join(", ")}`);
  }
  if (Reflect.get(request, "redirect") !== "follow") {
    throw unavailable(
      "The option `redirect`",
      "redirects are always followed; read response.redirected and response.url",
    );
  }
  if (Reflect.get(request, "integrity") !== "") {
    throw unavailable("The option `integrity`", "leave it out, and check the response's bytes yourself");
  }
}
