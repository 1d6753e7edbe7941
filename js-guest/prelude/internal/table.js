// The text of `console.table`.

import native from "../native.js";
import { width } from "./inspect/primitive.js";
import { inspect } from "./inspect.js";

/** @typedef {[heading: string, cells: string[]]} Column */

/**
 * @param {any} data
 * @param {string[]} [only] the properties to show
 * @param {object} [options] for `inspect`
 */
export function table(data, only, options) {
  /** @param {unknown} value */
  const cell = (value) => showCell(value, options);
  const kind = native.classOf(data);
  if (!/^(Map|Set)\b/.test(kind)) return draw(propertyColumns(data, only, cell));

  const items = [...data];
  /** @type {Column} */
  const index = ["(iteration index)", items.map((_, position) => String(position))];
  const isKeyed = kind === "Map" || (kind === "Map Iterator" && native.iteratorSource(data)[1] === 2);
  if (!isKeyed) return draw([index, ["Values", items.map(cell)]]);
  return draw([index, ["Key", items.map(([key]) => cell(key))], ["Values", items.map(([, value]) => cell(value))]]);
}

/**
 * @param {Record<string, any>} data
 * @param {string[] | undefined} only
 * @param {(value: unknown) => string} cell
 * @returns {Column[]}
 */
function propertyColumns(data, only, cell) {
  const index = Object.keys(data);
  /** @type {Record<string, string[]>} an object, because columns named by numbers come first */
  const columns = Object.create(null);
  /** @type {string[]} */
  const values = [];
  for (const [row, name] of index.entries()) {
    const item = data[name];
    const isObject = Object(item) === item;
    if (!isObject && only === undefined) values[row] = cell(item);
    for (const key of only ?? (isObject ? Object.keys(item) : [])) {
      columns[key] ??= [];
      columns[key][row] = isObject && Object.hasOwn(item, key) ? cell(item[key]) : "";
    }
  }
  /** @type {Column[]} */
  const named = [["(index)", index], ...Object.entries(columns)];
  return values.length > 0 ? [...named, ["Values", values]] : named;
}

/** @type {(value: unknown, options: object | undefined) => string} */
function showCell(value, options) {
  const isWide = typeof value === "object" && value !== null && !isListLike(value) && Object.keys(value).length > 2;
  return inspect(value, {
    depth: isWide ? -1 : 0,
    maxArrayLength: 3,
    breakLength: Number.POSITIVE_INFINITY,
    ...options,
  });
}

/** @param {object} value */
function isListLike(value) {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** @param {Column[]} columns the first of which has a cell in every row */
function draw(columns) {
  const widths = columns.map(([heading, cells]) => {
    return cells.reduce((most, text) => Math.max(most, width(text)), width(heading));
  });
  /** @type {(left: string, middle: string, right: string) => string} */
  const rule = (left, middle, right) => `${left}${widths.map((size) => "─".repeat(size + 2)).join(middle)}${right}`;
  /** @param {string[]} cells */
  const line = (cells) => {
    return `│ ${cells.map((text, column) => text + " ".repeat((widths[column] ?? 0) - width(text))).join(" │ ")} │`;
  };
  const rows = columns[0]?.[1].map((_, row) => line(columns.map(([, cells]) => cells[row] ?? ""))) ?? [];
  const head = [rule("┌", "┬", "┐"), line(columns.map(([heading]) => heading)), rule("├", "┼", "┤")];
  return head.concat(rows, rule("└", "┴", "┘")).join("\n");
}
