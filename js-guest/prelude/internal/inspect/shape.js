// What each kind of object shows: its name, its items and which of its properties.

import native from "../../native.js";
import { showError } from "./error.js";
import { bufferItems, collectionItems, iteratorItems, listItems } from "./items.js";
import { showPrimitive } from "./primitive.js";

/** @import { Inspection } from "../inspect.js" */

/**
 * @typedef {object} Shape
 * @property {string} name all that is shown of it beyond the depth limit
 * @property {string} prefix what its opening bracket starts with
 * @property {(string | symbol)[]} keys
 * @property {string} [label] for an object that needs no brackets unless it has properties
 * @property {() => string[]} [items] what comes before its properties
 * @property {boolean} [isList]
 */

/** Listing the keys of a list makes a string for every index, so a longer one's other properties are not shown. */
const LONGEST_KEYED_LIST = 10_000;

/** @type {Record<string, Function>} */
const UNBOX = {
  BigInt: BigInt.prototype.valueOf,
  Boolean: Boolean.prototype.valueOf,
  Number: Number.prototype.valueOf,
  String: String.prototype.valueOf,
  Symbol: Symbol.prototype.valueOf,
};

/**
 * @param {any} object
 * @param {Inspection} inspection
 * @returns {Shape}
 */
export function shapeOf(object, inspection) {
  const { options } = inspection;
  const kind = native.classOf(object);
  const className = classNameOf(object);
  const ownTag = object[Symbol.toStringTag];
  const isTagged = typeof ownTag === "string" && ownTag !== "" && ownTag !== className;
  const tag = isTagged && !Object.prototype.propertyIsEnumerable.call(object, Symbol.toStringTag) ? ownTag : undefined;
  const fallback = kind === "Object" && tag === "Module" ? tag : kind;

  /** @param {string} size */
  const title = (size = "") => {
    const made = className === undefined ? `[${fallback}${size}: null prototype]` : `${className}${size}`;
    return tag === undefined || (className === undefined && tag === fallback) ? made : `${made} [${tag}]`;
  };
  const isList = kind.endsWith("Array");
  const keys = keysOf(object, isList || kind === "String", options.showHidden);
  const heading = title();
  const isPlain = heading === (kind === "Array" ? "Array" : "Object");
  /** @type {Shape} */
  const shape = {
    name: className === undefined ? heading : `[${heading}]`,
    prefix: isPlain ? "" : `${heading} `,
    keys,
  };
  /** @type {(text: string, style: string) => Shape} */
  const labelled = (text, style) => ({ ...shape, label: keys.length > 0 ? text : inspection.paint(text, style) });
  const subclass = heading === kind ? "" : `${heading} `;

  if (isList) {
    const prefix = isPlain ? "" : `${title(`(${object.length})`)} `;
    return { ...shape, prefix, isList, items: object.length > 0 ? () => listItems(object, inspection) : undefined };
  }
  if (typeof object === "function") {
    const origin = className === undefined ? " (null prototype)" : "";
    return labelled(`${functionLabel(object, `${kind}${origin}`)}${tag ? ` [${tag}]` : ""}`, "special");
  }
  if (kind === "Error" || object instanceof Error) {
    const [label, keys] = showError(object, className, shape.keys, inspection.indent);
    return { ...shape, label, keys };
  }
  if (Object.hasOwn(UNBOX, kind)) {
    const value = showPrimitive(UNBOX[kind]?.call(object), { ...options, colors: false }, inspection.indent);
    return labelled(
      `[${kind}${className === kind ? "" : ` (${className ?? "null prototype"})`}: ${value}]`,
      kind.toLowerCase(),
    );
  }

  switch (kind) {
    case "Map":
    case "Set": {
      const size = Reflect.get(kind === "Map" ? Map.prototype : Set.prototype, "size", object);
      const items = size > 0 ? () => collectionItems(object, kind, size, inspection) : undefined;
      return { ...shape, prefix: `${title(`(${size})`)} `, items };
    }
    case "Map Iterator":
    case "Set Iterator": {
      const name = native.iteratorSource(object)[1] === 2 ? kind.replace("Iterator", "Entries") : kind;
      return { ...shape, prefix: `[${name}] `, items: () => iteratorItems(object, inspection) };
    }
    case "WeakMap":
    case "WeakSet":
      return { ...shape, items: () => [inspection.paint("<items unknown>", "special")] };
    case "Arguments":
      return { ...shape, prefix: "[Arguments] " };
    case "Promise":
      return { ...shape, items: () => [promiseItem(object, inspection)] };
    case "ArrayBuffer":
    case "SharedArrayBuffer":
      return { ...shape, keys: ["byteLength", ...keys], items: () => bufferItems(object, inspection) };
    case "DataView":
      return { ...shape, keys: ["byteLength", "byteOffset", "buffer", ...keys] };
    case "Date": {
      const isValid = !Number.isNaN(Date.prototype.getTime.call(object));
      return labelled(`${subclass}${isValid ? Date.prototype.toISOString.call(object) : "Invalid Date"}`, "date");
    }
    case "RegExp":
      return labelled(`${subclass}${new RegExp(object)}`, "regexp");
    default:
      return shape;
  }
}

/**
 * The name of the nearest class that the object is an instance of.
 *
 * @param {object} object
 * @returns {string | undefined}
 */
function classNameOf(object) {
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const Class = Object.getOwnPropertyDescriptor(holder, "constructor")?.value;
    if (typeof Class !== "function" || Class.name === "") continue;
    if (Object.prototype.isPrototypeOf.call(Class.prototype ?? {}, object)) return String(Class.name);
  }
  return Object.getPrototypeOf(object) === null ? undefined : "Object";
}

/**
 * The keys to show by name: not indexes, which are shown as items.
 *
 * @param {any} object
 * @param {boolean} isIndexed
 * @param {boolean} showHidden
 */
function keysOf(object, isIndexed, showHidden) {
  if (isIndexed && object.length > LONGEST_KEYED_LIST) return [];
  return Reflect.ownKeys(object).filter((key) => {
    if (isIndexed && typeof key === "string" && /^(0|[1-9]\d*)$/.test(key)) return false;
    return showHidden || Object.prototype.propertyIsEnumerable.call(object, key);
  });
}

/**
 * @param {Function} callable
 * @param {string} kind
 */
function functionLabel(callable, kind) {
  const { name } = callable;
  if (!/^class\b(?!\s*\()/.test(Function.prototype.toString.call(callable))) {
    return `[${kind}${name ? `: ${String(name)}` : " (anonymous)"}]`;
  }
  const parent = Object.getPrototypeOf(callable)?.name;
  return `[class ${name ? String(name) : "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
}

/**
 * @param {object} promise
 * @param {Inspection} inspection
 */
function promiseItem(promise, inspection) {
  const [state, result] = native.promiseState(promise);
  const mark = inspection.paint(`<${state}>`, "special");
  if (state === "pending") return mark;
  return state === "rejected" ? `${mark} ${inspection.showChild(result)}` : inspection.showChild(result);
}
