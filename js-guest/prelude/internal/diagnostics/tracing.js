// The five channels that follow one call from its start to its end.

import { expectType, wrongType } from "../checks.js";
import { Channel, channel } from "./channel.js";

/** @typedef {{ result?: unknown, error?: unknown }} Context */

const EVENTS = /** @type {const} */ (["start", "end", "asyncStart", "asyncEnd", "error"]);

export class TracingChannel {
  /** @param {string | Record<string, Channel>} source */
  constructor(source) {
    if (typeof source !== "string" && (typeof source !== "object" || source === null)) {
      throw wrongType("nameOrChannels", "of type string or an instance of TracingChannel or Object", source);
    }
    /** @param {string} event */
    const find = (event) => {
      const found = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source[event];
      if (found instanceof Channel) return found;
      throw wrongType(`nameOrChannels.${event}`, "an instance of Channel", found);
    };
    this.start = find("start");
    this.end = find("end");
    this.asyncStart = find("asyncStart");
    this.asyncEnd = find("asyncEnd");
    this.error = find("error");
  }

  get hasSubscribers() {
    return EVENTS.some((event) => this[event].hasSubscribers);
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    for (const event of EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    return EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  /** @type {(context: Context, error: unknown) => void} */
  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** @type {(context: Context, call: () => unknown) => any} */
  #trace(context, call) {
    return this.start.runStores(context, () => {
      try {
        return call();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  /** @type {(run: Function, context?: Context, receiver?: unknown, ...args: unknown[]) => unknown} */
  traceSync(run, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, receiver, args);
    return this.#trace(context, () => {
      context.result = Reflect.apply(run, receiver, args);
      return context.result;
    });
  }

  /** @type {(run: Function, context?: Context, receiver?: unknown, ...args: unknown[]) => unknown} */
  tracePromise(run, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, receiver, args);
    /** @param {Promise<unknown>} promise */
    const follow = async (promise) => {
      try {
        context.result = await promise;
        return context.result;
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.asyncStart.publish(context);
        this.asyncEnd.publish(context);
      }
    };
    return this.#trace(context, () => follow(Reflect.apply(run, receiver, args)));
  }

  /** @type {(run: Function, position?: number, context?: Context, receiver?: unknown, ...args: any[]) => unknown} */
  traceCallback(run, position = -1, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, receiver, args);
    const callback = args.at(position);
    expectType("callback", callback, "function");
    const tracing = this;
    /** @type {(this: unknown, ...results: unknown[]) => unknown} */
    const traced = function (...results) {
      if (results[0]) tracing.#fail(context, results[0]);
      else context.result = results[1];
      return tracing.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, results);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    };
    return this.#trace(context, () => Reflect.apply(run, receiver, args.with(position, traced)));
  }
}
