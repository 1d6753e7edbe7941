// Tool calls that run while the program does. The event loop waits for them, and settles their promises.

import { send } from "./call.js";

/**
 * @typedef {object} Call
 * @property {string} request
 * @property {(result: string) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {number} [ticket] the host's name for it, once it has started
 */

/** The most milliseconds that the host can be asked to wait. */
const LONGEST_WAIT = 2 ** 32 - 1;

/** @type {Set<Call>} those that the host has no room for yet, oldest first */
const queued = new Set();
/** @type {Map<number, Call>} by ticket */
const running = new Map();

/**
 * Starts a call, now or when there is room. Returns its result to come, and a way to stop it and reject that.
 *
 * @param {string} tool
 * @param {unknown} args
 * @param {"plain" | "whole"} [form] none for `fetch`
 */
export function start(tool, args, form) {
  const { promise, resolve, reject } = /** @type {PromiseWithResolvers<string>} */ (Promise.withResolvers());
  /** @type {Call} */
  const call = { request: JSON.stringify({ start: tool, args, form }), resolve, reject };
  queued.add(call);
  if (queued.size === 1) startQueued();
  return { result: promise, cancel: (/** @type {unknown} */ reason) => cancel(call, reason) };
}

export function hasCalls() {
  return running.size > 0 || queued.size > 0;
}

/**
 * Waits for a call to finish, and returns a function for each that has, which settles it.
 *
 * @param {number} timeout in milliseconds
 */
export function waitForCalls(timeout) {
  startQueued();
  /** @type {number[]} */
  const tickets = JSON.parse(send(`{"wait":${Math.min(Math.ceil(timeout), LONGEST_WAIT)}}`));
  return tickets.map((ticket) => () => collect(ticket));
}

/** Forgets the calls of a kept instance's earlier call. The host dropped them when that ended. */
export function forgetCalls() {
  queued.clear();
  running.clear();
}

function startQueued() {
  for (const call of queued) {
    try {
      const ticket = send(call.request);
      if (ticket === "") return;
      [call.ticket, call.request] = [Number(ticket), ""];
      running.set(call.ticket, call);
    } catch (error) {
      call.reject(error);
    }
    queued.delete(call);
  }
}

/** @param {number} ticket */
function collect(ticket) {
  const call = running.get(ticket);
  running.delete(ticket);
  try {
    call?.resolve(send(`{"collect":${ticket}}`));
  } catch (error) {
    call?.reject(error);
  }
}

/**
 * @param {Call} call
 * @param {unknown} reason
 */
function cancel(call, reason) {
  if (call.ticket !== undefined && running.get(call.ticket) === call) {
    running.delete(call.ticket);
    send(`{"cancel":${call.ticket}}`);
  } else if (!queued.delete(call)) return;
  call.reject(reason);
}
