// `os.constants`, with the values that they have on Linux.

import { SYSTEM_ERRORS } from "./util/system-errors.js";

/** In the order of their numbers, from 1. */
const SIGNALS =
  `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
  URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);

/** The numbers past this are libuv's own. */
const LAST_ERRNO = 200;

const errors = Object.entries(SYSTEM_ERRORS).filter(([, [number]]) => -number < LAST_ERRNO);

export const constants = {
  UV_UDP_REUSEADDR: 4,
  dlopen: { RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 },
  errno: { ...Object.fromEntries(errors.map(([name, [number]]) => [name, -number])), EWOULDBLOCK: 11 },
  signals: { ...Object.fromEntries(SIGNALS.map((name, index) => [`SIG${name}`, index + 1])), SIGIOT: 6, SIGPOLL: 29 },
  priority: {
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  },
};
