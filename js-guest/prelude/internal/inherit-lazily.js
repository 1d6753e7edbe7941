// Objects in the snapshot whose prototype is not.

/**
 * Leaves `object` without its real prototype until something that it lacks is first asked of it, or of an heir.
 *
 * @param {object} object
 * @param {() => void} complete sets the prototype
 * @param {PropertyKey[]} [lacking] what the real prototype does not have either
 */
export function inheritLazily(object, complete, lacking = []) {
  const real = () => {
    if (Object.getPrototypeOf(object) === standIn) complete();
    return Object.getPrototypeOf(object);
  };
  const isLacking = (/** @type {PropertyKey} */ key) => key === "then" || lacking.includes(key);
  /** @type {object} */
  const standIn = new Proxy(
    {},
    {
      get(_, key, receiver) {
        if (isLacking(key)) return undefined;
        real();
        return Reflect.get(object, key, receiver);
      },
      getPrototypeOf: real,
      has: (_, key) => !isLacking(key) && real() && key in object,
    },
  );
  Object.setPrototypeOf(object, standIn);
}
