#!/usr/bin/env node
// Refills tests/data/files/tables/*.json from Node, which is the reference for the JavaScript guest's `fs`.
//
//   node scripts/file-expressions.mjs [TOPIC…]
//
// A table is a list of [expressions, output]. Its rows run in order, after preamble.js, in a new folder that holds what
// tree.json describes. To add a row, add [expressions] and run this on Linux, with Node 22 for `glob` and
// Node 20 for the rest.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const DATA = fileURLToPath(new URL("../tests/data/files", import.meta.url));

/** @param {string} path */
const read = (path) => fs.readFileSync(join(DATA, path), "utf8");

/** tests/javascript/fs/like_node.rs makes the same tree, and the same program. */
function makeTree() {
  const root = fs.mkdtempSync(join(tmpdir(), "nocturn-files-"));
  const { files, folders, links } = JSON.parse(read("tree.json"));
  for (const folder of [...folders, ...Object.keys({ ...files, ...links }).map(dirname)]) {
    fs.mkdirSync(join(root, folder), { recursive: true });
  }
  for (const [path, content] of Object.entries(files)) fs.writeFileSync(join(root, path), content);
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(root, path));
  return root;
}

const named = process.argv.slice(2).map((topic) => `${topic}.json`);
for (const name of named.length > 0 ? named : fs.readdirSync(join(DATA, "tables"))) {
  /** @type {string[]} */
  const expressions = JSON.parse(read(`tables/${name}`)).map((/** @type {string[]} */ [expression]) => expression);
  const steps = expressions.map((expression) => `await show(async () => [${expression}]);\n`);
  const root = makeTree();
  const printed = execFileSync(process.execPath, ["--no-deprecation", "-"], {
    input: `${read("preamble.js")}(async () => {\n${steps.join("")}})()`,
    cwd: root,
    encoding: "utf8",
    env: { TZ: "UTC" },
  });
  fs.rmSync(root, { recursive: true });
  const outputs = printed.split("\n");
  if (outputs.length !== expressions.length + 1) throw new Error(`${name}: ${expressions[outputs.length - 1]} hangs`);
  const rows = expressions.map((expression, index) => `  ${JSON.stringify([expression, outputs[index]])}`);
  fs.writeFileSync(join(DATA, "tables", name), `[\n${rows.join(",\n")}\n]\n`);
  console.log(`${name}: ${rows.length} rows`);
}
