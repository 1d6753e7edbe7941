// The members of `process` that few programs use. None tells anything about the machine.

import { process } from "../../globals/process.js";
import native from "../../native.js";
import { coded, expectType, wrongType } from "../checks.js";
import { capture } from "../listeners.js";
import { builtIn, builtInName } from "../modules/built-ins.js";
import { resolve } from "../path.js";
import { workingDirectory } from "../root.js";
import { absent, unavailable } from "../unavailable.js";
import { parseEnv } from "../util/parse-env.js";

const UMASK = 0o022;
/** What a shell reports for SIGABRT. */
const ABORTED = 134;

export const allowedNodeEnvironmentFlags = new Set();
export const config = { target_defaults: {}, variables: {} };
export const features = { inspector: false, ipv6: false, require_module: true, tls: false, typescript: "transform" };

export const binding = absent("process.binding", "use the public modules");
export const dlopen = absent("process.dlopen", "it cannot load native code; use a package that is all JavaScript");
export const kill = absent("process.kill", "there are no other processes and no signals; use process.exit");
export const cpuUsage = absent("process.cpuUsage", "subtract one performance.now() from another");
export const resourceUsage = absent("process.resourceUsage", "use process.memoryUsage and performance.now");

export const abort = () => native.exit(ABORTED);

export function memoryUsage() {
  const [size, used] = native.memoryUse();
  return { rss: size, heapTotal: size, heapUsed: used, external: 0, arrayBuffers: 0 };
}

memoryUsage.rss = () => memoryUsage().rss;

/** @param {string} directory */
export function chdir(directory) {
  expectType("directory", directory, "string");
  const fs = builtIn("fs");
  try {
    const path = fs.realpathSync(directory && resolve(directory));
    if (!fs.statSync(path).isDirectory()) fs.readdirSync(path);
    workingDirectory.path = path;
  } catch (/** @type {any} */ error) {
    if (error.syscall === undefined) throw error;
    const message = error.message.replace(/, \w+ '.*/s, () => `, chdir '${process.cwd()}' -> '${directory}'`);
    throw Object.assign(error, { message, syscall: "chdir", path: process.cwd(), dest: directory });
  }
}

/** @param {number | string} [mask] */
export function umask(mask) {
  if (mask === undefined || (typeof mask === "string" ? Number.parseInt(mask, 8) : mask) === UMASK) return UMASK;
  throw unavailable("Changing the umask", "pass { mode } when you make a file or a folder");
}

/** @param {string} id */
export function getBuiltinModule(id) {
  expectType("id", id, "string");
  const name = builtInName(id);
  return name === undefined ? undefined : builtIn(name);
}

/** @param {unknown} path */
export function loadEnvFile(path = ".env") {
  const variables = parseEnv(builtIn("fs").readFileSync(path, "utf8"));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

export const hasUncaughtExceptionCaptureCallback = () => capture.callback !== null;

/** @param {((thrown: unknown) => void) | null} callback */
export function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null && typeof callback !== "function") throw wrongType("fn", "of type function or null", callback);
  if (callback !== null && capture.callback !== null) {
    const message = "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    throw coded(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
  }
  capture.callback = callback;
}
