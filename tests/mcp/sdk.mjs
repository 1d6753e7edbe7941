// Drives `nocturn mcp` with the official client: node sdk.mjs BINARY VERSION. See official.rs for the workspace.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, version] = process.argv.slice(2);
const changed = Promise.withResolvers();
const client = new Client(
  { name: "test", version: "1" },
  {
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: version === "2026-07-28" ? { pin: version } : "legacy" },
    listChanged: { tools: { onChanged: (error, tools) => (error ? changed.reject(error) : changed.resolve(tools)) } },
  },
);
/** @type {import("@modelcontextprotocol/client").ElicitResult[]} */
const replies = [];
client.setRequestHandler("elicitation/create", ({ params }) => {
  assert.match(params.message, /wants file_write to change out\/a/);
  return replies.shift();
});
await client.connect(new StdioClientTransport({ command, args: ["mcp", "--allow=file:log"], env: process.env }));
assert.equal(client.getNegotiatedProtocolVersion(), version);

/**
 * @param {string} source
 * @param {{ signal: AbortSignal }} [options]
 * @returns {Promise<string>}
 */
const run = async (source, options) => {
  const { isError, content } = await client.callTool({ name: "code_run", arguments: { source } }, options);
  return `${isError ? "failed" : "ok"}: ${content[0].text.trim()}`;
};
const { tools } = await client.listTools();
assert.equal(tools.find((tool) => tool.name === "file_read").annotations.readOnlyHint, true);
assert.deepEqual(await Promise.all([1, 2, 3].map((n) => run(`print(${n} * 2)`))), ["ok: 2", "ok: 4", "ok: 6"]);
await assert.rejects(run("for (;;);", { signal: AbortSignal.timeout(100) }));

const script = `
  nocturn.call("file_write", { path: "log", content: ".", append: true });
  nocturn.call("file_write", { path: "out/a", content: "x" });
  print(await nocturn.fs.readFile("log"))`;
replies.push({ action: "decline" }, { action: "accept", content: { answer: "allow once" } });
assert.match(await run(script), /^failed: error: denied: .*client declined/);
assert.equal(await run(script), "ok: ..");

const { resources } = await client.listResources();
assert.match((await client.readResource({ uri: resources[0].uri })).contents[0].text, /Do it\./);

execFileSync(command, ["plugin", "install", "-y", "greet"]);
assert.ok((await changed.promise).some((tool) => tool.name === "greet_run"));
assert.equal((await client.callTool({ name: "greet_run" })).content[0].text, "hello");

await client.close();
console.log("passed");
