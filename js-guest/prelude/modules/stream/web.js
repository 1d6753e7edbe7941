// The module `stream/web`.

import { CompressionStream, DecompressionStream } from "../../web/compression.js";
import * as streams from "../../web/streams.js";
import * as textStreams from "../../web/text-streams.js";

const { isDisturbed: _, ...classes } = streams;

export default { ...classes, ...textStreams, CompressionStream, DecompressionStream };
