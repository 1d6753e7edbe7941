#!/usr/bin/env node
// Refills tests/data/expressions/*.json from Node, which is the reference for the JavaScript guest.
//
//   node scripts/expressions.mjs [TOPIC…]
//
// A table is a list of [expression, output], where the output is what `console.log(expression)` prints, less the last
// newline. To add a case, add [expression] and run this with Node 22.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const FOLDER = new URL("../tests/data/expressions/", import.meta.url);
/** Printed after each case. tests/javascript/expressions.rs builds the same program. */
const SEPARATOR = "<<< next >>>";

const named = process.argv.slice(2).map((topic) => `${topic}.json`);
for (const name of named.length > 0 ? named : readdirSync(FOLDER)) {
  const file = new URL(name, FOLDER);
  /** @type {string[]} */
  const expressions = JSON.parse(readFileSync(file, "utf8")).map((/** @type {string[]} */ [expression]) => expression);
  const cases = expressions.map((expression) => `console.log(${expression});\nconsole.log("${SEPARATOR}");\n`);
  const printed = execFileSync(process.execPath, ["-"], {
    input: `(async () => {\n${cases.join("")}})()`,
    encoding: "utf8",
    env: { LANG: "en_US.UTF-8", TZ: "UTC" },
  });
  const outputs = printed.split(`\n${SEPARATOR}\n`);
  if (outputs.length !== expressions.length + 1) throw new Error(`${name}: ${expressions[outputs.length - 1]} hangs`);
  const rows = expressions.map((expression, index) => `  ${JSON.stringify([expression, outputs[index]])}`);
  writeFileSync(file, `[\n${rows.join(",\n")}\n]\n`);
  console.log(`${name}: ${rows.length} expressions`);
}
