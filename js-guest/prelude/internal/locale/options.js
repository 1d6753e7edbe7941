// Reads the options of `Intl`'s constructors, and gives those their common shape.

/** @import { Options, Part } from "./types.js" */

export const WIDTHS = ["long", "short", "narrow"];

export class OptionReader {
  /**
   * @param {string} owner as errors name it
   * @param {unknown} given
   */
  constructor(owner, given) {
    if (given === null) throw new TypeError(`${owner} called on null or undefined`);
    this.owner = owner;
    /** @type {Options} */
    this.given = Object(given);
    this.choice("localeMatcher", ["lookup", "best fit"]);
  }

  /** @param {string} name */
  text(name) {
    const value = this.given[name];
    return value === undefined ? undefined : `${value}`;
  }

  /** @param {string} name */
  flag(name) {
    const value = this.given[name];
    return value === undefined ? undefined : Boolean(value);
  }

  /** @type {(name: string, allowed: string[]) => string | undefined} */
  choice(name, allowed) {
    const value = this.text(name);
    if (value === undefined || allowed.includes(value)) return value;
    throw new RangeError(`Value ${value} out of range for ${this.owner} options property ${name}`);
  }

  /** @param {string} name of an option that may also be a keyword of a language tag */
  keyword(name) {
    const value = this.text(name);
    if (value === undefined || /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(value)) return value?.toLowerCase();
    throw new RangeError(`Invalid ${name} : ${value}`);
  }

  /** @type {(name: string, least: number, most: number) => number | undefined} */
  count(name, least, most) {
    const value = this.given[name];
    if (value === undefined) return undefined;
    if (!(+value >= least && +value <= most)) throw new RangeError(`${name} value is out of range.`);
    return Math.floor(value);
  }
}

/** @type {(options: Options) => Options} */
export function defined(options) {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** @param {Part[]} parts */
export function joinParts(parts) {
  let text = "";
  for (const part of parts) text += part.value;
  return text;
}

/** @type {(Class: Function) => void} */
export function setTag(Class) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `Intl.${Class.name}`, configurable: true });
}

/**
 * The three oldest constructors may be called without `new`.
 *
 * @template {new (...args: any[]) => object} T
 * @param {T} Class
 */
export function callable(Class) {
  const proxy = new Proxy(Class, { apply: (_, __, args) => new Class(...args) });
  Class.prototype.constructor = proxy;
  setTag(Class);
  return proxy;
}
