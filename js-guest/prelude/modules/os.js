// The module `os`. Its answers are fixed, so that they tell nothing about the machine.

import { process } from "../globals/process.js";
import { constants } from "../internal/os-constants.js";
import { refused } from "../internal/refused/members.js";

/** All that a 32-bit instance can address. The host's limit is usually lower. */
const MEMORY = 2 ** 32;

const homedir = () => process.env.HOME ?? "/tmp";

export default {
  ...refused("os", "the host schedules a script; remove the call", "setPriority"),
  EOL: "\n",
  constants,
  devNull: "/dev/null",
  arch: () => process.arch,
  availableParallelism: () => 1,
  cpus: () => [{ model: "wasm32", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  endianness: () => "LE",
  freemem: () => MEMORY,
  getPriority: () => 0,
  homedir,
  hostname: () => "localhost",
  loadavg: () => [0, 0, 0],
  machine: () => "wasm32",
  networkInterfaces: () => ({}),
  platform: () => process.platform,
  release: () => "0.0.0",
  tmpdir: () => "/tmp",
  totalmem: () => MEMORY,
  type: () => "WASI",
  uptime: () => process.uptime(),
  userInfo: () => ({ uid: -1, gid: -1, username: "nocturn", homedir: homedir(), shell: null }),
  version: () => "nocturn",
};
