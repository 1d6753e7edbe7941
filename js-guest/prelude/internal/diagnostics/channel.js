// A named channel of `diagnostics_channel`.

import { process } from "../../globals/process.js";
import { expectType, wrongType } from "../checks.js";

/** @typedef {{ run(store: unknown, callback: () => unknown): unknown }} Storage */

/** @type {Map<string | symbol, Channel>} */
export const channels = new Map();

/** @param {string | symbol} name */
export function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw wrongType("channel", "one of type string or symbol", name);
  return channels.get(name) ?? new Channel(name);
}

/** @param {unknown} error a subscriber's, which must not reach the publisher */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

export class Channel {
  /** @type {Function[]} replaced and never changed, since a subscriber may leave while it is called */
  #subscribers = [];
  /** @type {Map<Storage, (data: unknown) => unknown>} */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length + this.#stores.size > 0;
  }

  /** @param {Function} subscriber */
  subscribe(subscriber) {
    expectType("subscription", subscriber, "function");
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Function} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @param {unknown} data */
  publish(data) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(data, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @type {(storage: Storage, transform?: (data: unknown) => unknown) => void} */
  bindStore(storage, transform = (/** @type {unknown} */ data) => data) {
    this.#stores.set(storage, transform);
  }

  /** @param {Storage} storage */
  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  /** @type {(data: unknown, callback: Function, receiver?: unknown, ...args: unknown[]) => any} */
  runStores(data, callback, receiver, ...args) {
    let run = () => {
      this.publish(data);
      return Reflect.apply(callback, receiver, args);
    };
    for (const [storage, transform] of this.#stores) {
      try {
        run = storage.run.bind(storage, transform(data), run);
      } catch (error) {
        throwLater(error);
      }
    }
    return run();
  }
}
