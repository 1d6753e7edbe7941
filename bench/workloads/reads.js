// Reads each file in each folder of the root ten times; prints a name, the microseconds of one read, and a checksum.
const fs = require("node:fs");

const ROUNDS = 10;
const paths = fs.readdirSync(".").flatMap((folder) => fs.readdirSync(folder).map((name) => `${folder}/${name}`));

let checksum = 0;
const start = performance.now();
for (let round = 0; round < ROUNDS; round++) {
  for (const path of paths) checksum += fs.readFileSync(path, "utf8").length;
}
console.log("read", (((performance.now() - start) * 1000) / (ROUNDS * paths.length)).toFixed(2), checksum);
