// What the modules `dns` and `dns/promises` share.

import { refused } from "./members.js";

const FUNCTIONS = `Resolver getDefaultResultOrder getServers lookup lookupService resolve resolve4 resolve6 resolveAny
  resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse
  setDefaultResultOrder setServers`;

const ERRORS = `ADDRGETNETWORKPARAMS BADFAMILY BADFLAGS BADHINTS BADNAME BADQUERY BADRESP BADSTR CANCELLED CONNREFUSED
  DESTRUCTION FILE FORMERR LOADIPHLPAPI NODATA NOMEM NONAME NOTFOUND NOTIMP NOTINITIALIZED REFUSED SERVFAIL TIMEOUT`;

export const dns = {
  ...refused("dns", "use nocturn.resolve to look up a name, and fetch to reach it", FUNCTIONS),
  ...Object.fromEntries(ERRORS.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: "EOF",
};
