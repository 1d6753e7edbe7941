// The page of `nocturn serve` over HTTPS, behind a proxy, and in a tab that the browser has frozen.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { freezableTab } from "./freezable.mjs";
import { button, card, open, scenario, sees } from "./scenario.mjs";

const SELF_SIGNED = { ignoreHTTPSErrors: true };

/** Makes a certificate for 127.0.0.1, and returns its files. */
function certify({ folder }) {
  const cert = join(folder, "cert.pem");
  const key = join(folder, "key.pem");
  const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1".split(" ");
  execFileSync("openssl", [...flags, "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key };
}

/** Starts an HTTPS proxy in front of whichever server `scratch` has. */
async function startProxy(scratch, t) {
  const { cert, key } = certify(scratch);
  const proxy = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const forwarded = request(scratch.url, { method, path, headers }, (reply) => {
      pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => {});
    });
    forwarded.on("error", () => (outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end()));
    incoming.pipe(forwarded);
  });
  t.after(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return `https://127.0.0.1:${proxy.address().port}`;
}

async function allowsAWrite(page, scratch, path) {
  const run = scratch.write(path);
  await button(card(page, `change ${path}`), "Allow once").click();
  await sees(page, "Allowed.");
  assert.equal(await run.status, 0);
}

scenario(
  "over HTTPS, a question is answered",
  async (page, scratch) => {
    const { cert, key } = certify(scratch);
    await scratch.serve("127.0.0.1:0", "--tls-cert", cert, "--tls-key", key);
    await open(page, scratch);
    assert.match(page.url(), /^https:/);
    await allowsAWrite(page, scratch, "a");
  },
  SELF_SIGNED,
);

scenario(
  "behind a proxy, a question is answered, and the page stays signed in while the server restarts",
  async (page, scratch, t) => {
    const origin = await startProxy(scratch, t);
    await scratch.serve("127.0.0.1:0", "--origin", origin);
    await page.goto(`${origin}/${new URL(scratch.link).hash}`);
    await sees(page, "Nothing is waiting");
    await allowsAWrite(page, scratch, "a");

    scratch.server.kill("SIGTERM");
    await sees(page, "status 502");
    await scratch.serve("127.0.0.1:0", "--origin", origin);
    await sees(page, "Nothing is waiting");
    await allowsAWrite(page, scratch, "b");
  },
  SELF_SIGNED,
);

scenario("a frozen tab keeps no run waiting for long, and catches up when it wakes", async (_, scratch, t) => {
  const tab = await freezableTab(t, scratch.link);
  await tab.sees("Nothing is waiting");

  await tab.freeze();
  const brief = scratch.write("brief");
  await once(brief.stderr, "data");
  await tab.wake();
  await tab.allowOnce();
  assert.equal(await brief.status, 0);

  const abandoned = scratch.write("abandoned");
  await tab.sees("change abandoned");
  await tab.freeze();
  assert.equal(await abandoned.status, 3);
  await tab.wake();
  await tab.sees("Nothing is waiting");

  const later = scratch.write("later");
  await tab.allowOnce();
  assert.equal(await later.status, 0);
});
