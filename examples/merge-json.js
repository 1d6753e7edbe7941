// Merges the JSON objects in a folder into one file, in the order of their names. A later file wins: objects are merged
// key by key, and any other value is replaced.
//
//   nocturn run --mnt examples/data --allow 'file:out/*' examples/merge-json.js -- config out/config.json

import fs from "node:fs";
import path from "node:path";

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {unknown} earlier
 * @param {unknown} later
 * @returns {unknown}
 */
function merge(earlier, later) {
  if (!isObject(earlier) || !isObject(later)) return later;
  const merged = new Map(Object.entries(earlier));
  for (const [key, value] of Object.entries(later)) merged.set(key, merge(merged.get(key), value));
  return Object.fromEntries(merged);
}

/** @param {string} file */
function read(file) {
  try {
    // Trimming also drops a byte order mark, which JSON.parse refuses.
    const value = JSON.parse(fs.readFileSync(file, "utf8").trim());
    if (!isObject(value)) throw new TypeError("its top level is not an object");
    return value;
  } catch (cause) {
    throw new Error(`cannot merge ${file}`, { cause });
  }
}

const [folder, output] = process.argv.slice(2);
if (folder === undefined || output === undefined) {
  console.error("usage: merge-json.js -- FOLDER OUTPUT");
  process.exit(2);
}

const files = fs
  .readdirSync(folder)
  .map((name) => path.join(folder, name))
  .filter((file) => /\.json$/i.test(file) && path.resolve(file) !== path.resolve(output));
if (files.length === 0) {
  console.error(`${folder} has no .json files`);
  process.exit(1);
}

const merged = files.reduce((/** @type {unknown} */ all, file) => merge(all, read(file)), {});
fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(output, `${JSON.stringify(merged, null, 2)}\n`);
console.log(`merged ${files.join(", ")} into ${output}`);
