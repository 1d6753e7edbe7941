// The functions of `fs` that read, write or copy the whole of a file.

import native from "../../native.js";
import { refuseEncodingOfText } from "../unsupported-idioms.js";
import { bitsOf, contentOf, descriptorOf, isUtf8, modeOf, optionsOf, pathOf, switchOf } from "./arguments.js";
import { constants } from "./constants.js";
import { failed, fsError } from "./errors.js";
import { habits } from "./habits.js";
import * as files from "./open-files.js";
import { operations } from "./operations.js";

/** @type {(file: unknown) => file is number} */
function isDescriptor(file) {
  return typeof file === "number" && (file | 0) === file;
}

/**
 * @param {unknown} given
 * @param {unknown} [options]
 */
export function readFileSync(given, options) {
  const { encoding, flag } = optionsOf(options);
  const file = files.STANDARD_FILES.get(given) ?? given;
  const prefersText = encoding === undefined && habits.readsText;
  if (prefersText) refuseEncodingOfText();
  const content = isDescriptor(file)
    ? files.readRest(descriptorOf(file))
    : operations.read(pathOf(file), prefersText || isUtf8(encoding), flag);
  if (typeof content === "string") return content;
  if (encoding) return content.toString(encoding);
  return prefersText && native.isUtf8(content) ? native.decodeUtf8(content) : content;
}

/**
 * @param {unknown} file
 * @param {unknown} data
 * @param {unknown} [options]
 */
export function writeFileSync(file, data, options) {
  put(file, data, optionsOf(options), "w");
}

/**
 * @param {unknown} file
 * @param {unknown} data
 * @param {unknown} [options]
 */
export function appendFileSync(file, data, options) {
  put(file, data, optionsOf(options), "a");
}

/**
 * @param {unknown} given
 * @param {unknown} data
 * @param {import("./arguments.js").Options} options
 * @param {string} usualFlag
 */
function put(given, data, options, usualFlag) {
  const file = files.STANDARD_FILES.get(given) ?? given;
  const content = contentOf(data, options.encoding);
  const flush = options.flush !== null && switchOf(options, "flush");
  if (!isDescriptor(file)) {
    operations.write(pathOf(file), content, options.flag || usualFlag, modeOf(options.mode), flush);
    return;
  }
  files.write(descriptorOf(file), content);
  if (flush) files.sync(file);
}

/**
 * @param {unknown} source
 * @param {unknown} destination
 * @param {unknown} [mode]
 */
export function copyFileSync(source, destination, mode) {
  const from = pathOf(source, "src");
  const to = pathOf(destination, "dest");
  const bits = bitsOf(mode);
  if (bits & constants.COPYFILE_FICLONE_FORCE) {
    throw fsError(failed("unsupported", "a copy cannot be made to share its blocks"), "copyfile", from, to);
  }
  operations.copy(from, to, (bits & constants.COPYFILE_EXCL) !== 0);
}
