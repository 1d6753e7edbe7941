// Prints the title and the main text of the page at the URL in its argument. Its time is linear in the page's length.

/** The most characters to print, which leaves a model room to answer. */
const LONGEST = 60_000;

/** How many bytes into a page its charset is looked for. */
const HEAD = 8192;

/** @type {[string, string][]} Each byte order mark, and its charset. */
const MARKS = [
  ["\xef\xbb\xbf", "utf-8"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
];

/** @param {string} names */
const setOf = (names) => new Set(names.split(" "));

/** Elements whose content is not markup, and ends only at their closing tag. */
const RAW = setOf("script style title textarea noscript iframe");
/** Elements that surround a page's text without being part of it. */
const CLUTTER = setOf("nav aside footer svg template select button dialog");
const BLOCKS = setOf("p div br hr li dt dd tr pre blockquote section article header figcaption h1 h2 h3 h4 h5 h6");

/** The common named references. Any other is left as it is written. */
const ENTITIES = new Map(
  Object.entries({
    ...{ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " ", shy: "", ndash: "–", mdash: "—", hellip: "…" },
    ...{ lsquo: "‘", rsquo: "’", ldquo: "“", rdquo: "”", laquo: "«", raquo: "»", middot: "·", times: "×", deg: "°" },
    ...{ copy: "©", reg: "®", trade: "™", euro: "€", pound: "£", yen: "¥", szlig: "ß" },
  }),
);
/** The combining mark for each ending of a name such as `eacute`. */
const ACCENTS = new Map(
  Object.entries({ grave: 0x300, acute: 0x301, circ: 0x302, tilde: 0x303, uml: 0x308, ring: 0x30a, cedil: 0x327 }),
);

/** @param {string} name What is between `&` and `;`. */
function character(name) {
  if (name.startsWith("#")) {
    const code = Number(`0${name.slice(1)}`);
    return code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? String.fromCodePoint(code) : undefined;
  }
  const accent = ACCENTS.get(name.slice(1));
  return accent ? (name.charAt(0) + String.fromCodePoint(accent)).normalize() : ENTITIES.get(name);
}

/** @param {string} html Text between tags. */
const plain = (html) => html.replace(/&(#?\w{1,8});/g, (all, name) => character(name) ?? all).replace(/\s+/g, " ");

/**
 * Each run of text, with the tag that ends it. A comment is a tag with no name.
 * @param {string} html
 * @returns {Generator<{ text: string, name: string, step: number, raw: string }>} `step` is the change in depth.
 */
function* tokens(html) {
  const [opening, inside] = [/<(?:!--|[!?]|(\/?)([a-z][^\s/>]*))/gi, />|=\s*(?:"[^"]*"?|'[^']*'?)/g];
  let at = 0;
  /** Moves past the next match, or to the end. @param {RegExp} pattern */
  const pass = (pattern) => {
    pattern.lastIndex = at;
    const [match, from] = [pattern.exec(html), at];
    at = match ? pattern.lastIndex : html.length;
    return { match, before: html.slice(from, match?.index) };
  };
  while (at < html.length) {
    const { match, before: text } = pass(opening);
    const name = match?.[2]?.toLowerCase() ?? "";
    if (match?.[0] === "<!--") pass(/-->/g);
    else while (pass(inside).match?.[0].startsWith("="));
    const step = match?.[1] ? -1 : Number(html[at - 2] !== "/");
    const raw = step > 0 && RAW.has(name) ? pass(new RegExp(`</${name}[^>]*>?`, "gi")).before : "";
    yield { text, name, step, raw };
  }
}

/** @param {string} name An element that opens. */
function marker(name) {
  if (/^h[1-6]$/.test(name)) return `${"#".repeat(Number(name[1]))} `;
  return name === "li" ? "- " : "";
}

/** @param {string[]} parts */
function tidy(parts) {
  const lines = parts.join("").split("\n");
  const trimmed = lines.map((line) => line.replace(/ +/g, " ").trim());
  return trimmed.filter((line) => !/^(#*|-)$/.test(line)).join("\n");
}

/**
 * A page's title, and the text of its `main` and `article` elements, or else all of its text.
 * @param {string} html
 */
function extract(html) {
  /** @type {[string[], string[]]} */
  const [all, main] = [[], []];
  let [title, inClutter, inMain] = ["", 0, 0];
  for (const { text, name, step, raw } of tokens(html)) {
    const gap = name === "td" || name === "th" ? " " : "";
    const part = plain(text) + (BLOCKS.has(name) ? `\n${step > 0 ? marker(name) : ""}` : gap);
    if (inClutter === 0) {
      all.push(part);
      if (inMain > 0) main.push(part);
      if (name === "title") title ||= plain(raw).trim();
    }
    if (CLUTTER.has(name)) inClutter = Math.max(0, inClutter + step);
    if (name === "main" || name === "article") inMain = Math.max(0, inMain + step);
  }
  return { title, text: tidy(main) || tidy(all) };
}

/** @param {string | undefined} label */
function decoderFor(label) {
  try {
    return label ? new TextDecoder(label) : undefined;
  } catch {
    // As in a browser, a charset that is not known counts as none.
    return undefined;
  }
}

/**
 * The decoder for the charset that a page's `<meta>` or XML declaration names.
 * @param {string} head Its start, one character for each byte.
 */
function declaredIn(head) {
  const declarations = /<!--.*?-->|(?:<meta[\s/][^>]*?charset|^<\?xml[^>]*?encoding)\s*=[\s"']*([\w:.-]+)/gis;
  const decoder = [...head.matchAll(declarations)].map((match) => decoderFor(match[1])).find(Boolean);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return decoder?.encoding.startsWith("utf-16") ? undefined : decoder;
}

/**
 * The decoder for the charset that a byte order mark names, or else the header, or else the page.
 * @param {Uint8Array} bytes
 * @param {string} type
 */
function decoderOf(bytes, type) {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD));
  return (
    decoderFor(MARKS.find(([mark]) => head.startsWith(mark))?.[1]) ??
    decoderFor(/;\s*charset\s*=\s*"?([\w:.-]+)/.exec(type)?.[1]) ??
    (/html|xml/.test(type) ? declaredIn(head) : undefined) ??
    new TextDecoder()
  );
}

const [url, ...extra] = process.argv.slice(2);
if (!url || extra.length > 0) throw new Error("give one URL: skill run summarize-url scripts/extract.js -- URL");

const response = await fetch(url);
if (!response.ok) throw new Error(`${url} answered with HTTP status ${response.status}`);
const type = (response.headers.get("content-type") ?? "text/html").toLowerCase();
if (!/^text\/|html/.test(type)) throw new Error(`${url} is ${type}, and not a page of text`);

const bytes = new Uint8Array(await response.arrayBuffer());
const decoder = decoderOf(bytes, type);
const body = decoder.decode(bytes);
const { title, text } = type.includes("html") ? extract(body) : { title: "", text: body.trim() };
if (text === "") throw new Error(`${url} has no text; it may need JavaScript or a login`);

console.log(`Title: ${title || "(none)"}\nURL: ${response.url}\n\n${text.slice(0, LONGEST).toWellFormed()}`);
if (text.includes("\ufffd")) {
  console.log(`\n[The page is not all ${decoder.encoding.toUpperCase()}, so some characters are lost.]`);
}
if (text.length > LONGEST) console.log(`\n[Cut after ${LONGEST} of ${text.length} characters.]`);
