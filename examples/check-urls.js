// Checks each URL in a list, one a line, and ends with status 1 if any is broken. A line that starts with # is a comment.
//
//   nocturn run --mnt examples/data --allow 'net-read:*.example.com' examples/check-urls.js -- urls.txt
//
// A host that the gate refuses is reported like any other failure, and the rest are still checked.

import fs from "node:fs/promises";

/** @param {string} url */
async function check(url) {
  try {
    const head = await fetch(url, { method: "HEAD" });
    // Some servers answer only GET.
    const { ok, status } = head.status === 405 || head.status === 501 ? await fetch(url) : head;
    return { ok, outcome: String(status) };
  } catch (/** @type {any} */ error) {
    return { ok: false, outcome: String(error.cause?.message ?? error.message) };
  }
}

const [list] = process.argv.slice(2);
if (list === undefined) {
  console.error("usage: check-urls.js -- LIST");
  process.exit(2);
}

const lines = (await fs.readFile(list, "utf8")).split(/[\r\n]/).map((line) => line.trim());
const urls = new Set(lines.filter((line) => line !== "" && !line.startsWith("#")));
let broken = 0;
for (const url of urls) {
  const { ok, outcome } = await check(url);
  console.log(`${ok ? "ok    " : "BROKEN"} ${url} (${outcome})`);
  if (!ok) broken += 1;
}
console.log(`${broken} of ${urls.size} broken`);
process.exitCode = broken > 0 ? 1 : 0;
