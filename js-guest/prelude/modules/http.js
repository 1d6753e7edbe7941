// `http`: its client, on the same tools as `fetch`.

import { HttpAgent } from "../internal/http/agent.js";
import { clientModule, NO_SERVER } from "../internal/http/client.js";
import { IncomingMessage } from "../internal/http/incoming.js";
import { METHODS, STATUS_CODES } from "../internal/http/names.js";
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from "../internal/http/outgoing.js";
import { ClientRequest } from "../internal/http/request.js";
import { absent } from "../internal/unavailable.js";

export default Object.assign(clientModule("http", HttpAgent), {
  ClientRequest,
  IncomingMessage,
  METHODS,
  maxHeaderSize: 16_384,
  OutgoingMessage,
  ServerResponse: absent("http.ServerResponse", NO_SERVER),
  STATUS_CODES,
  setMaxIdleHTTPParsers: absent("http.setMaxIdleHTTPParsers", "the host parses each response; leave it out"),
  validateHeaderName,
  validateHeaderValue,
});
