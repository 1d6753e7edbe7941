// The ticks, timers and immediates that a program has queued. The event loop in Rust decides when each runs.

import { emitBeforeExit } from "../globals/process.js";
import native from "../native.js";
import { program } from "./program.js";
import { hasCalls, waitForCalls } from "./started.js";

/**
 * @typedef {object} Task
 * @property {() => void} run
 * @property {boolean} isReferenced whether the program waits for it before it ends
 * @property {Turn} [turn] its place in a queue, for as long as it is due to run
 */

/**
 * A cancelled task's turn stays in its queue, and is passed over when it comes up.
 *
 * @typedef {{ task: Task, due: number, order: number }} Turn
 */

/** @type {(() => void)[]} */
let ticks = [];
let ticksRun = 0;
/** @type {Turn[]} a binary heap, soonest first */
let timers = [];
/** @type {Turn[]} */
let immediates = [];
/** @type {Set<Task>} */
const awaited = new Set();
let turnsGiven = 0;
/** @type {Iterator<Turn | undefined, never> | undefined} */
let upcoming;
/** Whether more of the timers or immediates that came due together may be left, which run even if not referenced. */
let isInBatch = false;
let hasWorkedSinceIdle = true;

/** `bind` ties a callback to the stores of `AsyncLocalStorage`, whose module replaces it. */
export const context = { bind: (/** @type {() => void} */ run) => run };

/** @param {() => void} run */
export function queueTick(run) {
  ticks.push(context.bind(run));
}

export function hasTicks() {
  return ticksRun < ticks.length;
}

export function runTicks() {
  while (hasTicks()) {
    const run = ticks[ticksRun++];
    // Dropped in bulk, because `shift` would take time in the length of the queue.
    if (ticksRun * 2 >= ticks.length) [ticks, ticksRun] = [ticks.slice(ticksRun), 0];
    run?.();
  }
}

/**
 * @param {Task} task
 * @param {number} [delay] in milliseconds; none for an immediate
 */
export function schedule(task, delay) {
  task.turn = { task, due: native.uptime() + (delay ?? 0), order: turnsGiven++ };
  if (delay === undefined) immediates.push(task.turn);
  else addTimer(task.turn);
  reference(task, task.isReferenced);
}

/** @param {Task} task */
export function cancel(task) {
  task.turn = undefined;
  awaited.delete(task);
}

/**
 * @param {Task} task
 * @param {boolean} isReferenced
 */
export function reference(task, isReferenced) {
  task.isReferenced = isReferenced;
  if (isReferenced && task.turn !== undefined) awaited.add(task);
  else awaited.delete(task);
}

/** Waits for the next timer, immediate or finished call and runs it. Returns false if the program has none to wait for. */
export function runTimer() {
  upcoming ??= turns();
  while (isInBatch || awaited.size > 0 || hasCalls()) {
    hasWorkedSinceIdle = true;
    const turn = upcoming.next().value;
    isInBatch = turn !== undefined;
    if (turn === undefined || turn.task.turn !== turn) continue;
    cancel(turn.task);
    turn.task.run();
    return true;
  }
  if (!hasWorkedSinceIdle || program.isPlugin) return false;
  hasWorkedSinceIdle = false;
  return emitBeforeExit();
}

export function cancelTimers() {
  for (const { task } of timers.concat(immediates)) cancel(task);
  awaited.clear();
  isInBatch = false;
  [ticks, ticksRun, timers, immediates, upcoming] = [[], 0, [], [], undefined];
}

/**
 * Rounds of the calls that have finished, the timers that are due and the immediates, so that none starves another.
 * `undefined` ends a batch.
 *
 * @returns {Generator<Turn | undefined, never>}
 */
function* turns() {
  for (;;) {
    while (timers[0] !== undefined && timers[0].task.turn !== timers[0]) takeTimer();
    const wait = immediates.length > 0 ? 0 : Math.max((timers[0]?.due ?? Infinity) - native.uptime(), 0);
    if (hasCalls()) yield* waitForCalls(wait).map(turnNow);
    else if (wait > 0 && timers.length > 0) native.sleep(wait);
    const now = native.uptime();
    while (timers[0] !== undefined && timers[0].due <= now) yield takeTimer();
    yield;
    yield* immediates.splice(0);
    yield;
  }
}

/** @param {() => void} run */
function turnNow(run) {
  /** @type {Task} */
  const task = { run, isReferenced: false };
  task.turn = { task, due: 0, order: 0 };
  return task.turn;
}

/**
 * @param {Turn | undefined} turn
 * @param {Turn | undefined} other
 */
function isSooner(turn, other) {
  return turn !== undefined && other !== undefined && (turn.due - other.due || turn.order - other.order) < 0;
}

/** @param {Turn} turn */
function addTimer(turn) {
  let place = timers.length;
  for (let parent = (place - 1) >> 1; place > 0 && isSooner(turn, timers[parent]); parent = (place - 1) >> 1) {
    timers[place] = /** @type {Turn} */ (timers[parent]);
    place = parent;
  }
  timers[place] = turn;
}

function takeTimer() {
  const [first, last] = /** @type {[Turn, Turn]} */ ([timers[0], timers.pop()]);
  if (first === last) return first;
  let place = 0;
  for (let child = 1; ; child = place * 2 + 1) {
    if (isSooner(timers[child + 1], timers[child])) child++;
    if (!isSooner(timers[child], last)) break;
    timers[place] = /** @type {Turn} */ (timers[child]);
    place = child;
  }
  timers[place] = last;
  return first;
}
