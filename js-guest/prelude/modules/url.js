// The module `url`. Most programs want only its conversions of paths, so the rest is loaded when it is first read.

import { wrongType } from "../internal/checks.js";
import { defineLazily, library } from "../internal/library.js";
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL } from "../internal/url/files.js";
import { URLSearchParams } from "../web/search-params.js";
import { URL } from "../web/url.js";

/** @param {URL} url */
function urlToHttpOptions(url) {
  if (typeof url !== "object" || url === null) throw wrongType("url", "of type object", url);
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.startsWith("[") ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ""}${search || ""}`,
    href,
    ...(port !== "" && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

const url = { URL, URLSearchParams, pathToFileURL, fileURLToPath, fileURLToPathBuffer, urlToHttpOptions };

for (const name of ["Url", "parse", "resolve", "resolveObject", "format"]) {
  defineLazily(url, name, () => library("internal/url/legacy.js")[name]);
}
for (const name of ["domainToASCII", "domainToUnicode"]) {
  defineLazily(url, name, () => library("internal/url/domains.js")[name]);
}

export default url;
