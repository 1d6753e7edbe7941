// What the tests of the page share.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, Scratch } from "./harness.mjs";

const PATIENCE_MS = 120_000;
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

const browser = await launch();
after(() => browser.close());

/**
 * A test with a server and a blank page. It fails on any uncaught error, and on anything that the CSP blocks.
 * @param {string} name
 * @param {(page: import("playwright-core").Page, scratch: Scratch, t: import("node:test").TestContext) => Promise<void>} steps
 */
export function scenario(name, steps, device = {}) {
  test(name, { timeout: 2 * PATIENCE_MS }, async (t) => {
    const scratch = new Scratch();
    const context = await browser.newContext(device);
    const faults = [];
    t.after(() => context.close().then(() => scratch.remove()));
    context.setDefaultTimeout(PATIENCE_MS);
    await scratch.serve();
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security|Trusted/i.test(line.text()) && faults.push(line.text()));
    await steps(page, scratch, t);
    assert.deepEqual(faults, []);
  });
}

export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
export const button = (within, name) => within.getByRole("button", { name });
export const card = (page, name) => page.getByRole("group", { name });

export async function open(page, scratch) {
  await page.goto(scratch.link);
  await sees(page, "Nothing is waiting");
}
