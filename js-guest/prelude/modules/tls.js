// The module `tls`, which can be imported but not used.

import { NO_SOCKETS, refused } from "../internal/refused/members.js";

const NAMES = `SecureContext Server TLSSocket checkServerIdentity connect convertALPNProtocols createSecureContext
  createSecurePair createServer getCACertificates getCiphers setDefaultCACertificates`;

export default {
  ...refused("tls", NO_SOCKETS, NAMES),
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: "",
  DEFAULT_ECDH_CURVE: "auto",
  DEFAULT_MAX_VERSION: "TLSv1.3",
  DEFAULT_MIN_VERSION: "TLSv1.2",
  rootCertificates: [],
};
