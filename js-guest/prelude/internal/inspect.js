// Shows a value to a person, as Node's `util.inspect` does. It calls no proxy trap, and no getter unless asked.
//
// This file walks the value. `inspect/shape.js` says what each kind of object shows, and `inspect/layout.js` where the
// lines break.

import native from "../native.js";
import { expectObject } from "./checks.js";
import { layOut } from "./inspect/layout.js";
import { paint, showKey, showPrimitive } from "./inspect/primitive.js";
import { shapeOf } from "./inspect/shape.js";
import { defineLazily, library } from "./library.js";

const CUSTOM = Symbol.for("nodejs.util.inspect.custom");

/** Once this many characters have been joined, the objects that are left are only named. Cycles can make it endless. */
const MOST_WORK = 2 ** 27;

const DEFAULTS = {
  breakLength: 80,
  colors: false,
  /** @type {number | boolean} */
  compact: 3,
  customInspect: true,
  /** @type {number | null} */
  depth: 2,
  /** @type {number | null} */
  maxArrayLength: 100,
  /** @type {number | null} */
  maxStringLength: 10_000,
  /** @type {boolean | "get" | "set"} */
  getters: false,
  numericSeparator: false,
  showHidden: false,
  showProxy: false,
  /** @type {boolean | ((a: string, b: string) => number)} */
  sorted: false,
};

/** @typedef {typeof DEFAULTS} Options */

/**
 * @param {unknown} value
 * @param {Partial<Options> | boolean | null} [options] or, in the older form, whether to show hidden properties
 * @param {number | null} [depth] in the older form
 * @param {boolean} [colors] in the older form
 * @returns {string}
 */
export function inspect(value, options, depth = inspect.defaultOptions.depth, colors = inspect.defaultOptions.colors) {
  const given = typeof options === "boolean" ? { showHidden: options } : options;
  return new Inspection({ ...inspect.defaultOptions, depth, colors, ...given }).show(value);
}

inspect.custom = CUSTOM;
inspect.defaultOptions = DEFAULTS;
inspect.colors = /** @type {Record<string, [on: number, off: number]>} */ ({});

for (const name of ["colors", "styles"]) defineLazily(inspect, name, () => library("internal/inspect/colors.js")[name]);
Object.defineProperty(inspect, "defaultOptions", {
  get: () => DEFAULTS,
  set(options) {
    expectObject("options", options);
    Object.assign(DEFAULTS, options);
  },
});

/** One walk over a value. */
export class Inspection {
  /** The column at which the current value's lines start. */
  indent = 0;
  /** @type {Set<object>} */
  #parents = new Set();
  /** @type {Map<object, number>} the objects that contain themselves, numbered */
  #cycles = new Map();
  /** The level of the object that was opened last. */
  #lastLevel = 0;
  #work = 0;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
  }

  /**
   * @param {unknown} value
   * @returns {string}
   */
  show(value) {
    if (Object(value) !== value) return showPrimitive(value, this.options, this.indent);
    let object = /** @type {object} */ (value);
    if (isRevoked(object)) return this.paint("<Revoked Proxy>", "special");
    for (let target = native.proxyTarget(object); target; target = native.proxyTarget(object)) object = target;
    if (this.options.showProxy && object !== value) return `Proxy [ ${this.show(object)}, <handler unknown> ]`;

    const custom = this.#showCustom(object, value);
    if (custom !== undefined) return custom;
    if (!this.#parents.has(object)) return this.#showObject(object);
    if (!this.#cycles.has(object)) this.#cycles.set(object, this.#cycles.size + 1);
    return this.paint(`[Circular *${this.#cycles.get(object)}]`, "special");
  }

  /** @param {unknown} value one that is inside the current object */
  showChild(value, step = 2) {
    this.indent += step;
    const text = this.show(value);
    this.indent -= step;
    return text;
  }

  /**
   * The value of an own property.
   *
   * @param {object} owner
   * @param {PropertyKey} key
   * @param {boolean} [isNamed] whether its key is shown before it, in an object that is no list
   */
  showSlot(owner, key, isNamed = false) {
    const { get, set, value } = Object.getOwnPropertyDescriptor(owner, key) ?? { value: Reflect.get(owner, key) };
    if (!get && !set) return this.showChild(value, isNamed && this.options.compact === true ? 3 : 2);
    const label = get && set ? "Getter/Setter" : get ? "Getter" : "Setter";
    const { getters } = this.options;
    if (!get || (getters !== true && getters !== (set ? "set" : "get"))) return this.paint(`[${label}]`, "special");
    /** @param {string} text */
    const holding = (text) => `${this.paint(`[${label}:`, "special")} ${text}${this.paint("]", "special")}`;
    try {
      const got = get.call(owner);
      if (typeof got !== "object" || got === null) return holding(this.showChild(got));
      return `${this.paint(`[${label}]`, "special")} ${this.showChild(got)}`;
    } catch (/** @type {any} */ error) {
      return holding(`<Inspection threw (${error?.message})>`);
    }
  }

  /**
   * @param {object} owner
   * @param {string | symbol} key
   * @param {boolean} isNamed
   */
  #showProperty(owner, key, isNamed) {
    const text = this.showSlot(owner, key, isNamed);
    const { compact, breakLength } = this.options;
    const gap = isNamed && compact === true && text.length > breakLength ? `\n${" ".repeat(this.indent + 3)}` : " ";
    return `${showKey(owner, key, this.options)}:${gap}${text}`;
  }

  /**
   * @param {string} text
   * @param {string} style
   */
  paint(text, style) {
    return paint(text, style, this.options);
  }

  get #depthLeft() {
    return (this.options.depth ?? Number.POSITIVE_INFINITY) - this.#parents.size;
  }

  /**
   * @param {any} object
   * @param {unknown} receiver the object, or a proxy for it
   */
  #showCustom(object, receiver) {
    const custom = this.options.customInspect ? object[CUSTOM] : undefined;
    // A class's prototype has the method, but is not one of the instances that it is for.
    if (typeof custom !== "function" || custom === inspect || object.constructor?.prototype === object) return;
    const depth = this.options.depth === null ? null : this.#depthLeft;
    const shown = custom.call(receiver, depth, { ...this.options, depth, stylize: this.paint.bind(this) }, inspect);
    if (shown === receiver) return;
    return typeof shown === "object"
      ? this.show(shown)
      : String(shown).replaceAll("\n", `\n${" ".repeat(this.indent)}`);
  }

  /** @param {object} object */
  #showObject(object) {
    const { name, label, prefix, keys, items, isList } = shapeOf(object, this);
    const [open, close] = isList ? [`${prefix}[`, "]"] : [label === undefined ? `${prefix}{` : "{", "}"];
    if (keys.length === 0 && items === undefined) return label ?? `${open}${close}`;
    if (this.#depthLeft < 0 || this.#work > MOST_WORK) return this.paint(name, "special");

    const level = this.#parents.size;
    this.#parents.add(object);
    this.#lastLevel = level;
    const { indent } = this;
    let contents;
    const properties = [];
    try {
      contents = items?.() ?? [];
      for (const key of keys) properties.push(this.#showProperty(object, key, !isList));
    } catch (error) {
      if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
      this.indent = indent;
      return `${name.slice(0, -1)}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`;
    } finally {
      this.#parents.delete(object);
    }

    const { sorted } = this.options;
    const order = typeof sorted === "function" ? sorted : undefined;
    if (sorted && isList) properties.sort(order);
    const entries = contents.concat(properties);
    if (sorted && !isList) entries.sort(order);

    const cycle = this.#cycles.get(object);
    const lead = [cycle && this.paint(`<ref *${cycle}>`, "special"), label].filter(Boolean).join(" ");
    const list = isList ? /** @type {unknown[]} */ (object) : undefined;
    const text = layOut({ lead, open, entries, close, list, height: this.#lastLevel - level }, this.options, indent);
    this.#work += text.length;
    return text;
  }
}

/** @param {object} object */
function isRevoked(object) {
  try {
    Array.isArray(object);
    return false;
  } catch {
    return true;
  }
}
