// The globals that `globals/timers.js` defines, and nothing else that it exports.

export {
  clearImmediate,
  clearInterval,
  clearTimeout,
  setImmediate,
  setInterval,
  setTimeout,
} from "../globals/timers.js";
