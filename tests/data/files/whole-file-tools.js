// Every function that `fs` had in release 1. whole-file-tools.jsonl is a recording of it in version 1, by the prelude of
// that time, in a folder with `dir/a` and the Latin-1 file `latin`.

const fs = require("fs");
const attempt = (work) => {
  try {
    console.log(work());
  } catch (error) {
    console.log(error.code);
  }
};

attempt(() => fs.readFileSync("/mnt/dir/a"));
attempt(() => fs.readFileSync("latin", "UTF-8"));
attempt(() => fs.readFileSync("latin", "hex"));
attempt(() => fs.readFileSync("latin", null));
attempt(() => fs.readFileSync("none"));
attempt(() => fs.readFileSync("dir"));
attempt(() => fs.readFileSync("../tmp/a"));
attempt(() => ["dir/a"].map(fs.readFileSync));
attempt(() => fs.writeFileSync("out/a", "é"));
attempt(() => fs.writeFileSync("out/a", "21", { encoding: "hex", flag: "a+" }));
attempt(() => fs.appendFileSync("out/a", new Uint8Array([63])));
attempt(() => fs.writeFileSync("out/a", "", { flag: "wx" }));
attempt(() => fs.writeFileSync("out/b", Buffer.alloc(0), { flag: "ax" }));
attempt(() => fs.writeFileSync("denied", ""));
attempt(() => fs.copyFileSync("out/a", "out/c"));
attempt(() => fs.copyFileSync("out/a", "out/c", fs.constants.COPYFILE_EXCL));
attempt(() => fs.renameSync("out/c", "/mnt/out/deep/c"));
attempt(() => ["out", "none", "", "/etc", undefined].map(fs.existsSync));
attempt(() => fs.accessSync("out/a", fs.constants.W_OK));
attempt(() => fs.accessSync("none"));
attempt(() => [fs.statSync("out/a").size, fs.lstatSync("/mnt").isDirectory()]);
attempt(() => fs.statSync("out/a").mtime);
attempt(() => fs.statSync("none", { throwIfNoEntry: false }));
attempt(() => fs.realpathSync("./out/../dir"));
attempt(() => fs.readdirSync("./out/", { recursive: true }));
attempt(() => fs.readdirSync("", { withFileTypes: true }).map((entry) => entry.isFile()));
attempt(() => fs.unlinkSync("out"));
attempt(() => fs.unlinkSync("out/deep/c"));
attempt(() => fs.rmdirSync("out"));
attempt(() => fs.rmdirSync("out/deep"));
attempt(() => fs.rmSync("out/none", { force: true }));
attempt(() => fs.rmSync("out/b", { force: true }));
console.log(await fs.promises.realpath("out"), await fs.promises.readFile("out/a", "utf8"));
fs.rm("out/a", console.log);
