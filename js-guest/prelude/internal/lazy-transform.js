// Classes that extend `stream.Transform` without loading it, for the modules that are mostly used without streams.

import { builtIn } from "./modules/built-ins.js";

/**
 * Puts a stand-in behind the prototype of `Class`, which gives way to the real one when something is looked up in it.
 *
 * @param {Function} Class
 */
export function extendTransformLazily(Class) {
  const load = () => {
    const { Transform } = builtIn("stream");
    Object.setPrototypeOf(Class, Transform);
    Object.setPrototypeOf(Class.prototype, Transform.prototype);
    return Transform.prototype;
  };
  /** @type {ProxyHandler<object>} */
  const handler = {
    // `await` looks for `then` in whatever it is given.
    get: (_, name, receiver) => (name === "then" ? undefined : Reflect.get(load(), name, receiver)),
    has: (_, name) => name in load(),
    getPrototypeOf: load,
  };
  Object.setPrototypeOf(Class.prototype, new Proxy({}, handler));
}

/**
 * The same, for a class whose instances become streams only when they are first used as one.
 *
 * @param {Function} Class
 * @param {(instance: any) => unknown} optionsOf
 */
export function becomeTransformOnUse(Class, optionsOf) {
  for (const name of ["_readableState", "_writableState", "allowHalfOpen"]) {
    Object.defineProperty(Class.prototype, name, {
      get() {
        if (this === Class.prototype) return undefined;
        for (const state of ["_readableState", "_writableState"]) this[state] = undefined;
        builtIn("stream").Transform.call(this, optionsOf(this));
        return this[name];
      },
      set(value) {
        Object.defineProperty(this, name, { value, enumerable: true, writable: true, configurable: true });
      },
      configurable: true,
    });
  }
  extendTransformLazily(Class);
}
