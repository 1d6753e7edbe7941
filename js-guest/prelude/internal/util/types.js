// `util.types`: what a value really is, whatever its prototype says.

import native from "../../native.js";

/** @type {(...kinds: string[]) => (value: unknown) => boolean} */
const is =
  (...kinds) =>
  (value) =>
    kinds.includes(native.classOf(value));

const TYPED_ARRAYS = `BigInt64 BigUint64 Float16 Float32 Float64 Int8 Int16 Int32 Uint8Clamped Uint16 Uint32`.split(
  " ",
);

/** @type {(tag: string) => (value: any) => boolean} for the prelude's own classes */
const isTagged = (tag) => (value) => value?.[Symbol.toStringTag] === tag && !Object.hasOwn(value, Symbol.toStringTag);

export const types = {
  ...Object.fromEntries(TYPED_ARRAYS.map((name) => [`is${name}Array`, is(`${name}Array`)])),
  isArgumentsObject: is("Arguments"),
  isBigIntObject: is("BigInt"),
  isBooleanObject: is("Boolean"),
  isCryptoKey: isTagged("CryptoKey"),
  isExternal: is(),
  isKeyObject: isTagged("KeyObject"),
  isMapIterator: is("Map Iterator"),
  /** @param {any} value */
  isModuleNamespaceObject: (value) =>
    value?.[Symbol.toStringTag] === "Module" && Object.getPrototypeOf(value) === null && !Object.isExtensible(value),
  isNumberObject: is("Number"),
  isSetIterator: is("Set Iterator"),
  isSharedArrayBuffer: is("SharedArrayBuffer"),
  isStringObject: is("String"),
  isSymbolObject: is("Symbol"),
  isAnyArrayBuffer: is("ArrayBuffer", "SharedArrayBuffer"),
  isArrayBuffer: is("ArrayBuffer"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: is("AsyncFunction", "AsyncGeneratorFunction"),
  isBoxedPrimitive: is("BigInt", "Boolean", "Number", "String", "Symbol"),
  isDataView: is("DataView"),
  isDate: is("Date"),
  isGeneratorFunction: is("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: is("Generator", "AsyncGenerator"),
  isMap: is("Map"),
  isNativeError: is("Error"),
  isPromise: is("Promise"),
  /** @param {unknown} value */
  isProxy: (value) => native.proxyTarget(value) !== undefined,
  isRegExp: is("RegExp"),
  isSet: is("Set"),
  /** @param {unknown} value */
  isTypedArray: (value) => ArrayBuffer.isView(value) && native.classOf(value) !== "DataView",
  isUint8Array: is("Uint8Array"),
  isWeakMap: is("WeakMap"),
  isWeakSet: is("WeakSet"),
};
