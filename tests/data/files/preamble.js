// What the expressions in tables/ can use. It runs in Node and in nocturn alike.

const fs = require("fs");
const fsp = require("fs/promises");
const util = require("util");

/** Every path under a folder, with a file's content or a link's target. */
const tree = (folder) =>
  fs.readdirSync(folder).sort().flatMap((name) => {
    const path = `${folder}/${name}`;
    const stats = fs.lstatSync(path);
    if (stats.isSymbolicLink()) return `${path} -> ${fs.readlinkSync(path)}`;
    return stats.isDirectory() ? [`${path}/`, ...tree(path)] : `${path}: ${text(path)}`;
  });

const text = (path) => fs.readFileSync(path, "utf8");

/** The names of an entry's `is` methods that are true. */
const kind = (entry) =>
  ["BlockDevice", "CharacterDevice", "Directory", "FIFO", "File", "Socket", "SymbolicLink"]
    .filter((name) => entry[`is${name}`]())
    .join();

/** What a function passes to its callback. */
const called = (work, ...args) =>
  new Promise((resolve) => work(...args, (...outcome) => resolve(outcome.map((it) => it?.code ?? it))));

/** What `work` returns, given a descriptor that is closed afterwards. */
async function opened(path, flags, work) {
  const fd = fs.openSync(path, flags);
  try {
    return await work(fd);
  } finally {
    fs.closeSync(fd);
  }
}

async function handled(path, flags, work) {
  const handle = await fsp.open(path, flags);
  try {
    return await work(handle);
  } finally {
    await handle.close();
  }
}

/** Prints one line: the value, or the error with its fields. */
async function show(work) {
  const inspect = (value) => util.inspect(value, { breakLength: Infinity, compact: 9, depth: 9 }).replace(/\n */g, " ");
  let line;
  try {
    line = inspect(await work());
  } catch (error) {
    const { name, message, code, errno, syscall, path, dest } = error;
    line = `${name}: ${message} ${JSON.stringify({ code, errno, syscall, path, dest })}`;
  }
  console.log(line.replaceAll(process.cwd(), "/mnt"));
}
