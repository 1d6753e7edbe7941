// International domain names, in both of their forms.

import punycode from "../../modules/punycode.js";
import native from "../../native.js";
import { required, wellFormed } from "../../web/interface.js";

/** @param {...unknown} args a domain */
export function domainToASCII(...args) {
  const domain = wellFormed(required(args, "domain")[0]);
  // A setter ignores what is not valid, and then the two keep their different hosts.
  const [one, other] = ["ws://a", "ws://b"].map((href) => native.changeUrl(href, "hostname", domain)?.hostname);
  return one === other ? (one ?? "") : "";
}

/** @param {...unknown} args a domain */
export function domainToUnicode(...args) {
  return punycode.toUnicode(domainToASCII(...args));
}
