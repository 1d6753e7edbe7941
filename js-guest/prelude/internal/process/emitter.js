// The prototype that makes `process` an EventEmitter. It loads `events` only when one of its methods has work to do.

import { builtIn } from "../modules/built-ins.js";

const METHODS = `addListener eventNames getMaxListeners listenerCount listeners off on once prependListener
  prependOnceListener rawListeners removeAllListeners removeListener setMaxListeners`.split(/\s+/);

const real = () => builtIn("events").prototype;

/** @type {Record<string, (this: any, ...args: any[]) => any>} */
const methods = {
  emit(event, ...args) {
    return (event === "error" || this._events[event] !== undefined) && real().emit.call(this, event, ...args);
  },
};

for (const name of METHODS) {
  methods[name] = function (...args) {
    return real()[name].apply(this, args);
  };
}

/** The proxy is for `instanceof`. */
export const emitter = Object.setPrototypeOf(methods, new Proxy({}, { getPrototypeOf: real }));

// Packages tell Node from a browser by this tag.
Object.defineProperty(emitter, Symbol.toStringTag, { value: "process", writable: true, configurable: true });
