// `MessageChannel`, whose two ports are both in the one thread. An open port does not keep a program running.

import { setImmediate } from "../globals/timers.js";
import { coded, wrongType } from "../internal/checks.js";
import { unavailable } from "../internal/unavailable.js";
import { Event, EventTarget } from "./events.js";
import { describeClass, required } from "./interface.js";
import { structuredClone } from "./structured-clone.js";

export class MessageEvent extends Event {
  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init) {
    super(type, init);
    this.data = init && "data" in init ? init.data : null;
    this.origin = `${init?.origin ?? ""}`;
    this.lastEventId = `${init?.lastEventId ?? ""}`;
    this.source = init?.source ?? null;
    this.ports = [...(init?.ports ?? [])];
  }
}

const KEY = Symbol("made by a channel");

/** @type {(port: MessagePort) => { message: unknown } | undefined} */
export let receiveMessageOnPort;

export class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {{ message: unknown }[]} */
  #queue = [];
  #isStarted = false;
  #isReferenced = false;
  /** @type {Function | null} */
  #handler = null;
  /** @type {{ type: string, listener: Function, wrapper: (event: any) => void }[]} those added in Node's way */
  #listeners = [];

  static {
    receiveMessageOnPort = (port) => {
      if (!(port instanceof MessagePort)) throw wrongType("port", "a MessagePort instance", port);
      return port.#queue.shift();
    };
  }

  /**
   * @param {symbol} key
   * @param {MessagePort} [other]
   */
  constructor(key, other) {
    if (key !== KEY) throw coded(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Constructor cannot be called");
    super();
    this.#other = other;
    if (other) other.#other = this;
  }

  get onmessage() {
    return this.#handler;
  }

  set onmessage(handler) {
    this.#handler = typeof handler === "function" ? handler : null;
    if (this.#handler) this.addEventListener("message", this.#callHandler);
  }

  /** @param {Event} event */
  #callHandler(event) {
    this.#handler?.(event);
  }

  /** @param {any[]} args */
  addEventListener(...args) {
    Reflect.apply(super.addEventListener, this, args);
    if (args[0] === "message") this.ref().start();
  }

  /** @param {any[]} args the message, and what to transfer */
  postMessage(...args) {
    const [value, options] = required(args, "message");
    const transfer = [...(options?.[Symbol.iterator] ? options : (options?.transfer ?? []))];
    if (transfer.some((item) => item instanceof MessagePort)) {
      throw unavailable("Transferring a MessagePort", "both ends are in one thread; pass the port as a plain value");
    }
    const message = structuredClone(value, { transfer });
    const other = this.#other;
    if (other === undefined) return;
    other.#queue.push({ message });
    setImmediate(() => other.#deliver());
  }

  #deliver() {
    const next = this.#isStarted ? this.#queue.shift() : undefined;
    if (next) this.dispatchEvent(new MessageEvent("message", { data: next.message }));
  }

  start() {
    if (!this.#isStarted) for (const _ of this.#queue) setImmediate(() => this.#deliver());
    this.#isStarted = true;
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === "function") this.once("close", callback);
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = undefined;
      setImmediate(() => port.unref().dispatchEvent(new Event("close")));
    }
  }

  /** @type {(type: string, listener: Function, once?: boolean) => this} */
  on(type, listener, once = false) {
    /** @param {MessageEvent} event */
    const wrapper = (event) => {
      if (once) this.off(type, listener);
      listener.call(this, event.data);
    };
    this.#listeners.push({ type, listener, wrapper });
    this.addEventListener(type, wrapper);
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    return this.on(type, listener, true);
  }

  /** @type {(type: string, listener: Function) => this} */
  off(type, listener) {
    const found = this.#listeners.find((entry) => entry.type === type && entry.listener === listener);
    this.#listeners = this.#listeners.filter((entry) => entry !== found);
    if (found) this.removeEventListener(type, found.wrapper);
    return this;
  }

  ref() {
    this.#isReferenced = true;
    return this;
  }

  unref() {
    this.#isReferenced = false;
    return this;
  }

  hasRef() {
    return this.#isReferenced;
  }
}

Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});

export class MessageChannel {
  port1 = new MessagePort(KEY);
  port2 = new MessagePort(KEY, this.port1);
}

describeClass(MessageEvent);
describeClass(MessagePort);
