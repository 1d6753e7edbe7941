// The module `dns/promises`, which can be imported but not used.

export { dns as default } from "../../internal/refused/dns.js";
