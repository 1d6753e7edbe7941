#!/usr/bin/env node
// The `nocturn` of the npm package. It starts the program, which is in a package of its own for each platform.
const { spawn } = require("node:child_process");

const name = `nocturn-${process.platform}-${process.arch}`;

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function findProgram() {
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`nocturn is built for Linux and macOS on x64 and arm64, and this is ${process.platform} on ${process.arch}`);
  }
  try {
    return require.resolve(`${name}/nocturn`);
  } catch {
    return fail(`${name}, which has the program, is not installed; install nocturn with its optional dependencies`);
  }
}

const program = findProgram();
const args = process.argv.slice(2);

// Where Node.js can become the program, nothing stands between that and its terminal or its signals.
process.execve?.(program, [program, ...args], process.env);

const child = spawn(program, args, { stdio: "inherit" });
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
  // A terminal sends Ctrl-C to the program too, and a second one would end a chat.
  process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? 1;
});
