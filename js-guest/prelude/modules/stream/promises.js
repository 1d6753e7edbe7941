// The module `stream/promises`.

import stream from "../stream.js";

export default stream.promises;
