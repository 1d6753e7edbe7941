// The page of `nocturn serve`, as a person uses it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, card, open, PHONE, scenario, sees } from "./scenario.mjs";

scenario("the link signs in, leaves the address bar, and holds until signing out", async (page, scratch) => {
  await open(page, scratch);
  assert.equal(page.url(), scratch.url);
  const tab = await page.context().newPage();
  await tab.goto(scratch.url);
  await sees(tab, "Nothing is waiting");
  await button(page, "Sign out").click();
  await button(tab, "Sign in").waitFor();
  await page.reload();
  await button(page, "Sign in").waitFor();
});

scenario("only the approver's token signs in, and renewing it signs out", async (page, scratch) => {
  await page.goto(scratch.url);
  for (const [token, reply] of [
    ["wröng ✓", "missing or wrong"],
    [scratch.run("serve", "token", "mcp"), "That is the mcp token"],
    [` ${scratch.run("serve", "token", "approver")} `, "Nothing is waiting"],
  ]) {
    await page.getByLabel("Approver's token").fill(token);
    await page.keyboard.press("Enter");
    await sees(page, reply);
  }
  scratch.run("serve", "token", "approver", "--renew");
  await sees(page, "has been renewed");
});

scenario("questions arrive live, and each answer reaches its own run", async (page, scratch) => {
  await open(page, scratch);
  const [yes, no, killed] = ["yes", "no", "killed"].map((path) => scratch.write(path));
  await page.waitForFunction(() => document.title === "(3) nocturn");
  killed.kill("SIGKILL");
  await card(page, "change killed").waitFor({ state: "detached" });
  await button(card(page, "change no"), "Deny").click();
  await button(card(page, "direct wants file_write to change yes"), "Allow once").click();
  assert.deepEqual([await yes.status, await no.status], [0, 3]);
  await page.getByLabel("Denied").check();
  await page.locator("#log li", { hasText: "file:yes" }).waitFor({ state: "detached" });
  await page.locator("#log li", { hasText: "file:no" }).waitFor();
});

scenario("by keyboard alone, a yes is remembered and then revoked", async (page, scratch) => {
  await open(page, scratch);
  const run = scratch.write("out/a");
  await page.getByRole("button", { name: "Deny", disabled: false }).waitFor();
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await press("Tab Tab Tab Tab Enter Tab Tab Tab Tab Enter");
  assert.equal(await run.status, 0);
  await page.getByRole("button", { name: "Revoke file:out/** for direct", disabled: false }).waitFor();
  await press("Tab Enter");
  await sees(page, "There are no grants");
  assert.equal(scratch.run("grants", "list", "--json"), "[]");
});

scenario("a card that has just appeared or moved ignores a press", async (page, scratch) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(20_000_000);
  await open(page, scratch);
  const first = scratch.write("first");
  await button(card(page, "first"), "Allow once").click({ force: true });
  const second = scratch.write("second");
  await card(page, "second").waitFor();
  await page.clock.runFor(1000);
  await button(card(page, "first"), "Deny").click();
  await card(page, "first").waitFor({ state: "detached" });
  await button(card(page, "second"), "Allow once").click({ force: true });
  await page.clock.resume();
  await button(card(page, "second"), "Deny").click();
  assert.deepEqual([await first.status, await second.status], [3, 3]);
});

scenario(
  "a guest's text stays text, and fits a small phone",
  async (page, scratch) => {
    await open(page, scratch);
    const path = `<img src=x onerror=alert(1)>  \u202e${"w".repeat(200)}`;
    const shown = path.replace("\u202e", "\\u{202e}");
    const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= 320);
    const run = scratch.write(path);
    assert.equal(await page.locator(".question h3 > code").innerText(), shown);
    await page.getByText("Allow and remember").tap();
    assert.ok(await fits());
    await button(page, "w always").tap();
    assert.equal(await run.status, 0);
    await Promise.all(["#grants", "#log"].map((list) => sees(page.locator(list), "<img src=x")));
    assert.equal(await page.locator("main img").count(), 0);
    assert.ok(!(await page.locator("main").textContent()).includes("\u202e"));
    assert.ok(await fits());
  },
  PHONE,
);

scenario(
  "a question about an MCP server's tool shows its arguments",
  async (page, scratch) => {
    await open(page, scratch);
    writeFileSync(join(scratch.folder, "workspace/nocturn.toml"), "[mcp.db]\ncommand = 'false'");
    const sql = `<b>drop</b> ${"w".repeat(200)}`;
    const run = scratch.start("call", "db_query", JSON.stringify({ sql }));
    assert.equal(await card(page, "call db/query").locator(".argument").innerText(), `"sql": "${sql}"`);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320));
    await button(page, "Deny").tap();
    assert.equal(await run.status, 3);
  },
  PHONE,
);

scenario("when the server stops the page says so, and it comes back by itself", async (page, scratch) => {
  await open(page, scratch);
  const cut = scratch.write("cut");
  await card(page, "change cut").waitFor();
  scratch.server.kill("SIGTERM");
  await sees(page, "Offline");
  assert.deepEqual([await cut.status, await scratch.server.status, await card(page, "change").count()], [3, 0, 0]);
  await scratch.serve(scratch.host);
  await sees(page, "Nothing is waiting");
  const next = scratch.write("next");
  await button(page, "Allow once").click();
  assert.equal(await next.status, 0);
});

scenario("a question outlasts a reload, and the end of a stream", async (page, scratch) => {
  await open(page, scratch);
  const run = scratch.write("a");
  await card(page, "change a").waitFor();
  await page.reload();
  await card(page, "change a").waitFor();
  await page.waitForResponse("**/api/questions");
  await button(page, "Allow once").click();
  assert.equal(await run.status, 0);
});

scenario("a previewed script shows its diff as text, and one press applies it", async (page, scratch) => {
  await scratch.serve("127.0.0.1:0", "--preview");
  await open(page, scratch);
  const source = "await nocturn.fs.writeFile('a', '<b>one</b>\\n')";
  const reply = scratch.runOverMcp(source);
  const question = card(page, "create 1 file");
  assert.equal(await question.locator(".added").last().textContent(), "+<b>one</b>\n");
  assert.equal(await question.getByRole("button").count(), 2);
  await button(question, "Allow once").click();
  assert.match(await reply, /Applied/);
  assert.equal(scratch.run("call", "file_read", "--arg", "path=a"), "<b>one</b>");
});

scenario("a link with a wrong token says so, and signs no tab out", async (page, scratch) => {
  await open(page, scratch);
  const run = scratch.write("a");
  await card(page, "change a").waitFor();
  const tab = await page.context().newPage();
  await tab.goto(`${scratch.url}#token=wrong`);
  await sees(tab, "missing or wrong");
  assert.equal(await tab.locator("#notice code").innerText(), "nocturn serve token approver");
  assert.doesNotMatch(await tab.locator("#notice").innerText(), /`/);
  await card(tab, "change a").waitFor();
  await button(page, "Allow once").click();
  assert.equal(await run.status, 0);

  await button(page, "Sign out").click();
  await sees(tab, "signed out in another tab");
  await page.goto(`${scratch.url}#token=wrong`);
  await sees(page.locator("#refusal"), "missing or wrong");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

scenario("a preview that cannot be applied says so, until that is dismissed", async (page, scratch) => {
  await scratch.serve("127.0.0.1:0", "--preview");
  await open(page, scratch);
  const reply = scratch.runOverMcp("await nocturn.fs.writeFile('a', 'previewed')");
  await card(page, "create 1 file").waitFor();
  assert.equal(await scratch.write("a", "--allow", "file:a").status, 0);
  await button(page, "Allow once").click();
  await sees(page.locator("#notice"), "Nothing was applied");
  assert.match(await reply, /nothing was applied/);
  await button(page, "Dismiss").click();
  assert.equal(await page.locator("#notice").innerText(), "");
});

scenario(
  "a grant that a question has moved ignores a press, and a revoked one is named and can be put back",
  async (page, scratch) => {
    scratch.run("grants", "add", "file:out/**", "--expires", "2h");
    const before = scratch.run("grants", "list", "--json");
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(20_000_000);
    await open(page, scratch);
    const revoke = button(page, "Revoke file:out/** for direct");
    await revoke.waitFor();
    await page.clock.runFor(1000);
    assert.ok(await revoke.isEnabled());
    scratch.write("a");
    await card(page, "change a").waitFor();
    await revoke.click({ force: true });
    assert.equal(await page.locator("#notice").innerText(), "");

    await page.clock.resume();
    await revoke.tap();
    await sees(page, "Revoked file:out/** for direct under mnt.");
    assert.equal(scratch.run("grants", "list", "--json"), "[]");
    await button(page, "Put back file:out/** for direct").tap();
    await revoke.waitFor();
    assert.equal(scratch.run("grants", "list", "--json"), before);
  },
  PHONE,
);

/** Whether `parts` are drawn from left to right in `element`. It runs in the page. */
function isDrawnInOrder(element, parts) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const [first, second] = parts.map((part) => {
    const node = nodes.find(({ data }) => data.includes(part));
    const range = new Range();
    range.setStart(node, node.data.indexOf(part));
    range.setEnd(node, node.data.indexOf(part) + part.length);
    return range.getBoundingClientRect();
  });
  return first.right <= second.left + 1;
}

scenario("the parts of a path are drawn in their order, whichever way each is written", async (page, scratch) => {
  await open(page, scratch);
  for (const [first, separator, second] of [
    ["تقارير", "/", "2024"],
    ["אחד", "/", "שניים"],
    ["ملف", ".", "2025"],
  ]) {
    const name = first + separator + second;
    const check = async (selector) => {
      const element = page.locator(selector, { hasText: name }).first();
      assert.ok(await element.evaluate(isDrawnInOrder, [first, second]), `${name} in ${selector}`);
    };
    const run = scratch.write(`${name}/a`);
    await page.getByText("Allow and remember").click();
    for (const selector of [".question h3", ".lasting button"]) await check(selector);
    await button(page, "/** always").click();
    assert.equal(await run.status, 0);
    for (const selector of [".grant", ".entry .what", ".entry .by"]) await check(selector);
  }
});

scenario(
  "while the log is read, the header shows the link and leads to a new question",
  async (page, scratch) => {
    const script = "for (let n = 0; n < 30; n++) await nocturn.fs.writeFile('f' + n, '')";
    scratch.run("run", "--allow", "file:*", "-e", script);
    await open(page, scratch);
    await page.locator("#log li").nth(29).scrollIntoViewIfNeeded();
    const isInSight = async (locator) => {
      const { x, y, width, height } = await locator.boundingBox();
      return y >= 0 && y + height <= PHONE.viewport.height && x + width <= PHONE.viewport.width;
    };
    scratch.write("a");
    const count = button(page, "1 waiting");
    for (const part of [count, page.locator("#link"), button(page, "Sign out")]) assert.ok(await isInSight(part));
    assert.ok(!(await isInSight(button(page, "Deny"))));
    await count.tap();
    await count.waitFor({ state: "hidden" });
    assert.ok(await isInSight(button(page, "Deny")));
  },
  PHONE,
);

scenario("an answer that is on its way says so, and its card takes no other", async (page, scratch) => {
  await open(page, scratch);
  const held = [];
  await page.route("**/api/questions/*", (route) => held.push(route));
  await page.clock.install();
  const run = scratch.write("a");
  await button(page, "Allow once").click();
  await page.clock.runFor(10_000);
  await sees(page, "Sending your answer");
  assert.ok(await button(page, "Deny").isDisabled());
  assert.equal(held.length, 1);
  await held[0].continue();
  await sees(page, "Allowed.");
  assert.equal(await page.locator("#notice").innerText(), "Allowed.");
  assert.equal(await run.status, 0);
});

scenario("all of a long diff is there, and only what is in sight is laid out", async (page, scratch) => {
  await scratch.serve("127.0.0.1:0", "--preview");
  await open(page, scratch);
  const reply = scratch.runOverMcp("await nocturn.fs.writeFile('a', '\\n'.repeat(119_999) + 'end\\n')");
  const diff = page.locator(".diff");
  assert.equal((await diff.textContent()).match(/^\+(end)?$/gm).length, 120_000);
  assert.ok((await diff.locator("*").count()) < 2000);
  const last = await diff.locator(".added").last().elementHandle();
  assert.ok(!(await last.evaluate((lines) => lines.checkVisibility({ contentVisibilityAuto: true }))));
  await diff.press("End");
  await page.waitForFunction((lines) => lines.checkVisibility({ contentVisibilityAuto: true }), last);
  await button(page, "Deny").click();
  assert.match(await reply, /said no/);
});

scenario("the log names the root, and a new line leaves the selection alone", async (page, scratch) => {
  await scratch.write("first", "--allow", "file:*").status;
  await open(page, scratch);
  const line = page.locator("#log .what", { hasText: "file:first under mnt" });
  await line.locator("code").first().selectText();
  await scratch.write("second", "--allow", "file:*").status;
  await page.locator("#log li:first-child", { hasText: "file:second" }).waitFor();
  assert.equal(await page.evaluate(() => getSelection().toString()), "file:first");
});
