// A tab that can be frozen. It is driven without Playwright, which makes every tab pass for the one in front.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { BROWSER_FLAGS, findChromium } from "./harness.mjs";

const FLAGS = [...BROWSER_FLAGS, "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--remote-debugging-pipe"];

/**
 * Starts Chromium until the test `t` ends, and returns a function that sends it a DevTools command.
 * @param {import("node:test").TestContext} t
 */
function startBrowser(t) {
  const profile = mkdtempSync(join(tmpdir(), "nocturn-"));
  const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
  const child = spawn(findChromium(), [...FLAGS, `--user-data-dir=${profile}`], { stdio });
  const exited = once(child, "close");
  t.after(async () => {
    // After a signal, its other processes would go on writing to the profile.
    child.stdio[3].write(`${JSON.stringify({ id: 0, method: "Browser.close" })}\0`);
    await exited;
    rmSync(profile, { recursive: true });
  });

  const replies = new EventEmitter();
  let unfinished = "";
  child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
    const messages = (unfinished + chunk).split("\0");
    unfinished = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) replies.emit(`${message.id}`, message);
  });
  let lastId = 0;
  return async (method, params, sessionId) => {
    const id = ++lastId;
    child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(replies, `${id}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} url
 */
export async function freezableTab(t, url) {
  const send = startBrowser(t);
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  await send("Page.navigate", { url }, sessionId);
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression }, sessionId)).result.value;
  const until = async (expression) => {
    while ((await evaluate(expression)) !== true) await setTimeout(100, undefined, { signal: t.signal });
  };
  return {
    freeze: () => send("Page.setWebLifecycleState", { state: "frozen" }, sessionId),
    wake: () => send("Page.setWebLifecycleState", { state: "active" }, sessionId),
    sees: (text) => until(`document.body.innerText.includes(${JSON.stringify(text)})`),
    async allowOnce() {
      const button = "document.querySelector('.question .primary')";
      await until(`${button}?.ariaDisabled === "false"`);
      await evaluate(`${button}.click()`);
    },
  };
}
