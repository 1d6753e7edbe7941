// The module `fs`, over the host's file requests.

import { secondsOf } from "../internal/fs/arguments.js";
import * as callbacks from "../internal/fs/callbacks.js";
import { constants } from "../internal/fs/constants.js";
import { Dirent } from "../internal/fs/entry.js";
import { Dir } from "../internal/fs/listing.js";
import { watch, watchFile } from "../internal/fs/refused.js";
import { Stats } from "../internal/fs/stats.js";
import { createReadStream, createWriteStream, ReadStream, WriteStream } from "../internal/fs/streams.js";
import * as sync from "../internal/fs/sync.js";
import { defineLazily, library } from "../internal/library.js";
import promises from "./fs/promises.js";

const { F_OK, R_OK, W_OK, X_OK } = constants;

const fs = {
  ...sync,
  ...callbacks,
  constants,
  createReadStream,
  createWriteStream,
  Dir,
  Dirent,
  F_OK,
  promises,
  R_OK,
  ReadStream,
  Stats,
  W_OK,
  WriteStream,
  watch,
  watchFile,
  X_OK,
  /** Nothing can be watched, so there is never anything to stop. */
  unwatchFile() {},
  _toUnixTimestamp: secondsOf,
};

for (const [name, value] of Object.entries(callbacks)) Object.defineProperty(value, "name", { value: name });
defineLazily(fs, "openAsBlob", () => library("internal/fs/blob.js").openAsBlob);

export default fs;
