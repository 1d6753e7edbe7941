// The client that the conformance suite runs: node conformance-client.mjs NOCTURN URL.
//
// It does as a user would: it adds the server and calls a tool, and logs in whenever it is told to.

import { spawnSync } from "node:child_process";

const [binary, url] = process.argv.slice(2);
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const env = { ...process.env, BROWSER: "node -e fetch(process.argv[1])" };

function nocturn(args, input) {
  const done = spawnSync(binary, args, { env, input, encoding: "utf8" });
  process.stderr.write(done.stderr);
  return done;
}

function logIn(scope) {
  const isByDocument = process.env.MCP_CONFORMANCE_SCENARIO === "auth/basic-cimd";
  const id = isByDocument ? "https://conformance-test.local/client-metadata.json" : context.client_id;
  const flags = [scope && `--scope=${scope}`, id && `--client-id=${id}`, context.client_secret && "--client-secret"];
  return nocturn(["mcp", "login", "srv", ...flags.filter(Boolean)], context.client_secret).status === 0;
}

nocturn(["mcp", "add", "srv", url]);
for (let logins = 0; logins < 3; logins++) {
  const listing = nocturn(["tools", "--json"]);
  const tool = JSON.parse(listing.stdout).find(({ source }) => source === "mcp:srv");
  const args = JSON.stringify(tool?.name === "srv_add_numbers" ? { a: 1, b: 2 } : {});
  const { stderr } = tool ? nocturn(["call", "--allow=mcp:*", tool.name, args]) : listing;
  const told = /nocturn mcp login srv(?: --scope '?([^'`]+))?/.exec(stderr);
  if (!told) process.exit(0);
  if (!logIn(told[1])) break;
}
process.exit(1);
