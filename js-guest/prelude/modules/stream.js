// The module `stream`.

import { library } from "../internal/library.js";
import { Stream } from "../internal/stream/classes.js";
import { duplexPair } from "../internal/stream/pair.js";

for (const kind of ["Readable", "Writable", "Duplex"]) {
  for (const adapter of ["fromWeb", "toWeb"]) {
    /** @type {(stream: unknown, options?: unknown) => unknown} */
    Stream[kind][adapter] = (stream, options) =>
      library(`internal/stream/${adapter === "toWeb" ? "to" : "from"}-web.js`)[kind.toLowerCase()](stream, options);
  }
}

export default Object.assign(Stream, { duplexPair });
