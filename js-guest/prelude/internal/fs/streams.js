// `fs.ReadStream` and `fs.WriteStream`, as much of them as is in the snapshot. They are plain functions, because packages
// call them on objects of their own.

import { inheritLazily } from "../inherit-lazily.js";
import { library } from "../library.js";

const reading = () => library("internal/fs/read-stream.js");
const writing = () => library("internal/fs/write-stream.js");

/** @type {any} */
export const ReadStream = /** @type {(this: unknown, path: unknown, options: unknown) => unknown} */ (
  function ReadStream(path, options) {
    return this instanceof ReadStream ? reading().initialize(this, path, options) : createReadStream(path, options);
  }
);

/** @type {any} */
export const WriteStream = /** @type {(this: unknown, path: unknown, options: unknown) => unknown} */ (
  function WriteStream(path, options) {
    return this instanceof WriteStream ? writing().initialize(this, path, options) : createWriteStream(path, options);
  }
);

inheritLazily(ReadStream.prototype, reading);
inheritLazily(WriteStream.prototype, writing);

/** @type {(path: unknown, options?: unknown) => any} */
export function createReadStream(path, options) {
  return new ReadStream(path, options);
}

/** @type {(path: unknown, options?: unknown) => any} */
export function createWriteStream(path, options) {
  return new WriteStream(path, options);
}
