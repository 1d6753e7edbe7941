// A scratch workspace with a running `nocturn serve`, and Chromium to look at it with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const NOCTURN = resolve(process.env.NOCTURN ?? "target/debug/nocturn");

export const BROWSER_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error("Chromium is missing; install it, or name it in CHROMIUM");
  return path;
}

export function launch() {
  return chromium.launch({ executablePath: findChromium(), args: BROWSER_FLAGS });
}

export class Scratch {
  folder = mkdtempSync(join(tmpdir(), "nocturn-"));
  #children = [];
  #options = {
    cwd: this.folder,
    env: { HOME: join(this.folder, "home"), NOCTURN_WORKSPACE: join(this.folder, "workspace") },
    stdio: ["ignore", "pipe", "pipe"],
    // In a session of its own, it has no terminal to ask on.
    detached: true,
  };

  /**
   * Runs a command that asks nothing, and returns its output.
   * @param {string[]} args
   */
  run(...args) {
    return execFileSync(NOCTURN, args, { ...this.#options, encoding: "utf8" }).trim();
  }

  /**
   * Starts a command. Its `status` is a promise.
   * @param {string[]} args
   */
  start(...args) {
    const child = spawn(NOCTURN, args, this.#options);
    this.#children.push(child);
    return Object.assign(child, { status: once(child, "exit").then(([status]) => status) });
  }

  /**
   * @param {string} path
   * @param {string[]} flags
   */
  write(path, ...flags) {
    return this.start("call", "file_write", JSON.stringify({ path, content: "x" }), ...flags);
  }

  /** @param {string[]} flags */
  async serve(host = "127.0.0.1:0", ...flags) {
    this.server = this.start("serve", "--listen", host, ...flags);
    const [line] = await once(createInterface(this.server.stderr), "line");
    this.host = line.split(" on ").at(-1);
    this.url = `${flags.includes("--tls-cert") ? "https" : "http"}://${this.host}/`;
    this.link = `${this.url}#token=${this.run("serve", "token", "approver")}`;
  }

  /**
   * Has the server run a script for an MCP client, and gives the reply's text.
   * @param {string} source
   */
  runOverMcp(source) {
    return fetch(`${this.url}mcp`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${this.run("serve", "token", "mcp")}`,
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "code_run",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: {
          name: "code_run",
          arguments: { source },
          _meta: {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
          },
        },
      }),
    }).then((response) => response.text());
  }

  async remove() {
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.status));
    rmSync(this.folder, { recursive: true });
  }
}
