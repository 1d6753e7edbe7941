// The twin of tests/fixtures/rust/steps/src/model.rs. It takes its steps from /code/steps.

const fs = require("node:fs");

const handles = new Map();

const show = (bytes) => `<${bytes.toString().replaceAll("\0", "_")}>`;
const describe = (found) => (found.isDirectory() ? "folder" : found.isSymbolicLink() ? "link" : `file ${found.size}`);

function succeeds(step) {
  try {
    return step() !== false;
  } catch {
    return false;
  }
}

function inFolder(path, step) {
  return succeeds(() => fs.statSync(path.slice(0, path.lastIndexOf("/"))).isDirectory()) ? step() : "skipped";
}

function close(handle) {
  if (handles.has(handle)) fs.closeSync(handles.get(handle));
  handles.delete(handle);
}

function open(handle, flags, path) {
  close(handle);
  handles.set(handle, fs.openSync(path, flags));
  if (!fs.fstatSync(handles.get(handle)).isDirectory()) return "ok";
  close(handle);
  return "EISDIR";
}

function onFile(step) {
  return (handle, ...rest) => (handles.has(handle) ? step(handles.get(handle), ...rest) : "closed");
}

const steps = {
  read: (path) => show(fs.readFileSync(path)),
  stat: (path) => describe(fs.statSync(path)),
  lstat: (path) => describe(fs.lstatSync(path)),
  readlink: (path) => fs.readlinkSync(path),
  list: (path) => fs.readdirSync(path).join(),
  mkdir: (path) => fs.mkdirSync(path),
  mkdirs: (path) => succeeds(() => fs.mkdirSync(path, { recursive: true })),
  unlink: (path) => fs.unlinkSync(path),
  rmdir: (path) => fs.rmdirSync(path),
  rmtree: (path) => (fs.lstatSync(path).isDirectory() ? fs.rmSync(path, { recursive: true }) : "skipped"),
  write: (path, text) => inFolder(path, () => fs.writeFileSync(path, text)),
  append: (path, text) => inFolder(path, () => fs.appendFileSync(path, text)),
  rename: (from, to) => inFolder(to, () => fs.renameSync(from, to)),
  copy: (from, to) => inFolder(to, () => fs.copyFileSync(from, to)),
  open,
  close,
  take: onFile((file, length) => {
    const bytes = Buffer.alloc(Number(length));
    return show(bytes.subarray(0, fs.readSync(file, bytes)));
  }),
  put: onFile((file, text) => void fs.writeSync(file, text)),
  patch: onFile((file, at, text) => void fs.writeSync(file, text, Number(at))),
  resize: onFile((file, length) => succeeds(() => fs.ftruncateSync(file, Number(length)))),
  size: onFile((file) => describe(fs.fstatSync(file))),
};

for (const line of fs.readFileSync("/code/steps", "utf8").split("\n")) {
  const [, action, ...rest] = line.split(" ");
  try {
    console.log(steps[action](...rest) ?? "ok");
  } catch (error) {
    console.log(error.code);
  }
}
