// The module `cluster`, which can be imported but not used.

import { NO_PROGRAMS, refused } from "../internal/refused/members.js";

const NAMES = `Worker disconnect fork on once setupMaster setupPrimary`;

export default {
  ...refused("cluster", NO_PROGRAMS, NAMES),
  isMaster: true,
  isPrimary: true,
  isWorker: false,
  SCHED_NONE: 1,
  SCHED_RR: 2,
  schedulingPolicy: 2,
  settings: {},
  workers: {},
};
