// Only type-checked: what the declarations must accept, and what they must refuse.

import { Buffer } from "node:buffer";
import fs, { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";

globalThis.plugin = { tools: { twice: ({ count }: { count: number }) => count * 2 } };

nocturn.call("time_now") satisfies string;
nocturn.call("file_read", { path: "a", encoding: "base64" }) satisfies string;
JSON.parse(nocturn.call("file_list")) satisfies Nocturn.Entry[];
JSON.parse(nocturn.call("file_read", { path: "a.json" })).anything;
(await nocturn.fs.stat("a")).size satisfies number;
(await (await fetch(new URL("https://example.com"), { headers: new Headers({ a: "b" }) })).json()).anything;
const form = new FormData();
form.append("file", new Blob([Buffer.from("a")]), "a.txt");
await fetch(new Request("https://example.com", { method: "POST", body: form, signal: AbortSignal.timeout(1) }));
await new Promise((resolve) => setTimeout(resolve, 1));
readFileSync(path.join("a", "b")) satisfies Buffer;
fs.createReadStream("a").pipe(fs.createWriteStream("b")).end();
(await new Response("a").body?.getReader().read())?.value satisfies Uint8Array | undefined;
fs.readFileSync("a", { encoding: null }).readUInt16BE(0) satisfies number;
(await readFile("a", "utf8")) satisfies string;
fs.mkdirSync("a/b", { recursive: true }) satisfies string | undefined;
fs.statSync("a").mtime satisfies Date;
fs.lstatSync("a", { bigint: true }).mtimeNs satisfies bigint;
fs.writeSync(fs.openSync("a", fs.constants.O_WRONLY), "text") satisfies number;
await using handle = await fs.promises.open("a", "w+");
(await handle.read()).buffer satisfies Buffer;
for await (const entry of fs.opendirSync(".")) entry.isSymbolicLink() satisfies boolean;
(await nocturn.fs.mkdir("a")).created satisfies boolean;
require("node:util").format("%d", 1) satisfies string;
new TextDecoder().decode(Buffer.from("00", "hex").subarray(1)) satisfies string;

// @ts-expect-error: no such tool
nocturn.call("file_raed", { path: "a" });
// @ts-expect-error: it needs arguments
nocturn.call("file_read");
// @ts-expect-error: no such argument
nocturn.call("file_read", { path: "a", ofset: 1 });
// @ts-expect-error: it takes no arguments
nocturn.call("time_now", { zone: "UTC" });
// @ts-expect-error: not one of its methods
nocturn.call("http_read", { url: "https://example.com", method: "POST" });
// @ts-expect-error: no such field
JSON.parse(nocturn.call("file_stat", { path: "a" })).modified;
// @ts-expect-error: a promise
nocturn.fs.readFile("a").length;
// @ts-expect-error: a tool is a function
globalThis.plugin = { tools: { twice: 2 } };
// @ts-expect-error: no such module
require("node:nothing");
// @ts-expect-error: the sandbox has no such function
fs.watch("a");
// @ts-expect-error: it may be missing
fs.statSync("a", { throwIfNoEntry: false }).size;
// @ts-expect-error: the sandbox has no DOM
document.title;
