// The module `fs`, over the host's file requests.

import * as callbacks from "../internal/fs/callbacks.js";
import { constants } from "../internal/fs/constants.js";
import { Dirent } from "../internal/fs/entry.js";
import { Dir } from "../internal/fs/listing.js";
import { watch, watchFile } from "../internal/fs/refused.js";
import { Stats } from "../internal/fs/stats.js";
import { createReadStream, createWriteStream, ReadStream, WriteStream } from "../internal/fs/streams.js";
import * as sync from "../internal/fs/sync.js";
import promises from "./fs/promises.js";

export * from "../internal/fs/callbacks.js";
export * from "../internal/fs/sync.js";
export { constants, createReadStream, createWriteStream, Dir, Dirent, promises, Stats, watch, watchFile };

export const { F_OK, R_OK, W_OK, X_OK } = constants;

export default {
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
};
