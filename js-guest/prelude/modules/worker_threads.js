// The module `worker_threads`, as its main thread sees it. It cannot start another.

import { ONE_THREAD, refused } from "../internal/refused/members.js";
import { MessageChannel, MessagePort, receiveMessageOnPort } from "../web/message-channel.js";
import { uncloneable } from "../web/structured-clone.js";

const NAMES = `BroadcastChannel Worker isMarkedAsUntransferable markAsUntransferable moveMessagePortToContext
  postMessageToThread`;

const environmentData = new Map();

export default {
  ...refused("worker_threads", ONE_THREAD, NAMES),
  MessageChannel,
  MessagePort,
  SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
  isInternalThread: false,
  isMainThread: true,
  parentPort: null,
  receiveMessageOnPort,
  resourceLimits: {},
  threadId: 0,
  threadName: "",
  workerData: null,

  /** @param {unknown} key */
  getEnvironmentData: (key) => environmentData.get(key),

  /** @type {(key: unknown, value: unknown) => void} */
  setEnvironmentData(key, value) {
    environmentData.set(key, value);
  },

  /** @param {any} value */
  markAsUncloneable(value) {
    if (Object(value) === value) uncloneable.add(value);
  },
};
