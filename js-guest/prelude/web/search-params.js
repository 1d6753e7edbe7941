// `URLSearchParams`.

import { coded, expectType } from "../internal/checks.js";
import { describeClass, INSPECT, invalidThis, required, wellFormed } from "./interface.js";
import { byName, valuesNamed, withOnly } from "./pairs.js";
import { formatQuery, parseQuery } from "./urlencoded.js";

/** @import { Inspect } from "./interface.js" */
/** @typedef {[name: string, value: string]} Pair */
/** @typedef {{ breakLength: number, stylize(text: string, style: string): string }} PrintOptions */

/**
 * Makes `params` a URL's view of its `query`, and has it call `changed` after each change.
 *
 * @type {(params: URLSearchParams, query: string, changed: () => void) => void}
 */
export let attach;
/** @type {(params: unknown) => Pair[]} */
let pairsOf;

export class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  /** @type {(() => void) | undefined} */
  #changed;

  static {
    attach = (params, query, changed) => {
      params.#pairs = parseQuery(query);
      params.#changed = changed;
    };
    pairsOf = (params) => {
      if (typeof params === "object" && params !== null && #pairs in params) return params.#pairs;
      throw invalidThis("URLSearchParams");
    };
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#pairs = Object(init) === init ? pairsIn(init) : parseQuery(wellFormed(init ?? ""));
  }

  get size() {
    return pairsOf(this).length;
  }

  /** @param {...unknown} args a name and a value */
  append(...args) {
    pairsOf(this).push(toPair(args));
    this.#changed?.();
  }

  /** @param {...unknown} args a name, and perhaps a value */
  delete(...args) {
    pairsOf(this);
    const matches = matcher(args);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed?.();
  }

  /** @param {...unknown} args a name */
  get(...args) {
    return pairsOf(this).find(matcher(args.slice(0, 1)))?.[1] ?? null;
  }

  /** @param {...unknown} args a name */
  getAll(...args) {
    return valuesNamed(pairsOf(this), wellFormed(required(args, "name")[0]));
  }

  /** @param {...unknown} args a name, and perhaps a value */
  has(...args) {
    return pairsOf(this).some(matcher(args));
  }

  /** @param {...unknown} args a name and a value */
  set(...args) {
    const pairs = withOnly(pairsOf(this), toPair(args));
    this.#pairs = pairs;
    this.#changed?.();
  }

  sort() {
    pairsOf(this).sort(byName);
    this.#changed?.();
  }

  /** @returns {IterableIterator<Pair>} */
  entries() {
    return new PairIterator(this, (pair) => [...pair]);
  }

  /** @type {(visit: (value: string, name: string, params: this) => void, thisArg?: unknown) => void} */
  forEach(visit, thisArg = undefined) {
    const pairs = new PairIterator(this, (pair) => pair);
    expectType("callback", visit, "function");
    for (const [name, value] of pairs) visit.call(thisArg, value, name, this);
  }

  keys() {
    return new PairIterator(this, (pair) => pair[0]);
  }

  values() {
    return new PairIterator(this, (pair) => pair[1]);
  }

  toString() {
    return formatQuery(pairsOf(this));
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  /** @type {(depth: number | null, options: PrintOptions, inspect: Inspect) => string} */
  [INSPECT](depth, options, inspect) {
    const pairs = pairsOf(this);
    const { name } = this.constructor;
    if (depth !== null && depth < 0) return options.stylize("[Object]", "special");
    const items = pairs.map((pair) => pair.map((text) => inspect(text, options)).join(" => "));
    const line = items.join(", ");
    if (line.length > options.breakLength) return `${name} {\n  ${items.join(",\n  ")} }`;
    return line === "" ? `${name} {}` : `${name} { ${line} }`;
  }
}

/** It sees the changes that are made while it runs. */
class PairIterator {
  #params;
  #pick;
  #index = 0;

  /** @param {URLSearchParams} params @param {(pair: Pair) => any} pick */
  constructor(params, pick) {
    pairsOf(params);
    this.#params = params;
    this.#pick = pick;
  }

  [Symbol.iterator]() {
    return this;
  }

  /** @returns {IteratorResult<any>} */
  next() {
    if (Object(this) !== this || !(#index in this)) throw invalidThis("URLSearchParamsIterator");
    const pair = pairsOf(this.#params)[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  /** @type {(depth: number | null, options: PrintOptions, inspect: Inspect) => string} */
  [INSPECT](depth, options, inspect) {
    if (depth !== null && depth < 0) return options.stylize("[Object]", "special");
    const rest = pairsOf(this.#params).slice(this.#index);
    const items = rest.map((pair) => inspect(this.#pick(pair), options));
    const isTall = inspect(rest.map(this.#pick), options).includes("\n");
    return `URLSearchParams Iterator {${isTall ? `\n  ${items.join(",\n  ")}` : ` ${items.join(", ")}`} }`;
  }
}

Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, { value: URLSearchParams.prototype.entries });
Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
describeClass(URLSearchParams);
describeClass({ name: "URLSearchParams Iterator", prototype: PairIterator.prototype });

/** @type {(init: any) => Pair[]} */
function pairsIn(init) {
  const iterate = init[Symbol.iterator];
  if (iterate === undefined || iterate === null) {
    const keys = Reflect.ownKeys(init).filter((key) => Object.getOwnPropertyDescriptor(init, key)?.enumerable);
    // Two names can become the same when they are made well formed.
    return [...new Map(keys.map((key) => toPair([key, init[key]])))];
  }
  if (typeof iterate !== "function") throw coded(TypeError, "ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable");
  return Array.from(init, (/** @type {any} */ item) => {
    const pair = Object(item) === item && typeof item[Symbol.iterator] === "function" ? [...item] : [];
    if (pair.length === 2) return toPair(pair);
    throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
  });
}

/** @type {(args: unknown[]) => Pair} */
function toPair(args) {
  const [name, value] = required(args, "name", "value");
  return [wellFormed(name), wellFormed(value)];
}

/** @type {(args: unknown[]) => (pair: Pair) => boolean} */
function matcher(args) {
  const name = wellFormed(required(args, "name")[0]);
  const value = args[1] === undefined ? undefined : wellFormed(args[1]);
  return (pair) => pair[0] === name && (value === undefined || pair[1] === value);
}
