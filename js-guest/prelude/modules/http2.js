// The module `http2`, which can be imported but not used.

import { NO_SOCKETS, refused } from "../internal/refused/members.js";

const NAMES = `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings
  getPackedSettings getUnpackedSettings performServerHandshake`;

/** Packages read these as they load. */
const constants = {
  HTTP2_HEADER_AUTHORITY: ":authority",
  HTTP2_HEADER_METHOD: ":method",
  HTTP2_HEADER_PATH: ":path",
  HTTP2_HEADER_PROTOCOL: ":protocol",
  HTTP2_HEADER_SCHEME: ":scheme",
  HTTP2_HEADER_STATUS: ":status",
};

export default { ...refused("http2", NO_SOCKETS, NAMES), constants, sensitiveHeaders: Symbol("sensitiveHeaders") };
