// Where an object's lines break. The numbers are the ones that give the same output as Node.

import { unpaint, width } from "./primitive.js";

/** @import { Options } from "../inspect.js" */

/**
 * @typedef {object} Block
 * @property {string} lead what stands before the brackets, such as `[Function: f]`
 * @property {string} open
 * @property {string[]} entries
 * @property {string} close
 * @property {unknown[] | undefined} list the array that the entries are of, if it is one
 * @property {number} height how many levels below it the last object that was opened is
 */

/** A list with no more entries than this is never set in columns. */
const SHORT_LIST = 6;
const MOST_COLUMNS = 15;
/** The width of `, `. */
const GAP = 2;
/** A character's height over its width, for making a block of columns look square. */
const CHARACTER_ASPECT = 2.5;
/** Room that a line keeps for the key that may come before it. */
const MARGIN = 10;

/**
 * @param {Block} block
 * @param {Options} options
 * @param {number} indent
 */
export function layOut({ lead, open, entries, close, list, height }, options, indent) {
  if (options.compact === true) return layOutCompactly({ lead, open, entries, close, list, height }, options, indent);
  const start = lead === "" ? open : `${lead} ${open}`;
  const levels = Number(options.compact);
  const inColumns = list !== undefined && entries.length > SHORT_LIST && levels >= 1;
  const rows = inColumns ? setInColumns(entries, list, options, indent) : entries;

  if (rows.length === entries.length && height < levels) {
    let length = indent + lead.length + open.length + MARGIN;
    for (const entry of entries) length += (options.colors ? unpaint(entry) : entry).length + GAP;
    const line = length <= options.breakLength ? `${start} ${entries.join(", ")} ${close}` : undefined;
    if (line?.includes("\n") === false) return line;
  }
  const newline = `\n${" ".repeat(indent)}`;
  return `${start}${newline}  ${rows.join(`,${newline}  `)}${newline}${close}`;
}

/**
 * The layout of old versions of Node, in which brackets share their lines with entries.
 *
 * @param {Block} block
 * @param {Options} options
 * @param {number} indent
 */
function layOutCompactly({ lead, open, entries, close }, { breakLength, colors }, indent) {
  const start = lead === "" ? open : `${open} ${lead}`;
  const length = entries.reduce((sum, entry) => sum + (colors ? unpaint(entry) : entry).length + 1, 0);
  if (length <= breakLength && !lead.includes("\n")) return `${start} ${entries.join(", ")} ${close}`;
  const newline = `\n${" ".repeat(indent + 2)}`;
  return `${start}${start.length === 1 ? " " : newline}${entries.join(`,${newline}`)} ${close}`;
}

/**
 * Puts several entries on a row, if they are short and alike in width.
 *
 * @param {string[]} entries
 * @param {unknown[]} list
 * @param {Options} options
 * @param {number} indent
 */
function setInColumns(entries, list, { breakLength, compact, maxArrayLength }, indent) {
  // The note on how many items are left out gets a row of its own.
  const cells = entries.length > (maxArrayLength ?? entries.length) ? entries.slice(0, -1) : entries;
  const widths = cells.map(width);
  const total = widths.reduce((sum, cell) => sum + cell + GAP, 0);
  const widest = widths.reduce((most, cell) => Math.max(most, cell), 0) + GAP;
  if (widest * 3 + indent >= breakLength || (total / widest <= 5 && widest > 6 + GAP)) return entries;

  const typical = Math.max(widest - 3 - Math.sqrt(widest - total / entries.length), 1);
  const square = Math.round(Math.sqrt(CHARACTER_ASPECT * typical * cells.length) / typical);
  const columns = Math.min(square, Math.floor((breakLength - indent) / widest), Number(compact) * 4, MOST_COLUMNS);
  if (columns <= 1) return entries;

  const columnWidths = new Array(columns).fill(0);
  for (const [index, cell] of widths.entries()) {
    columnWidths[index % columns] = Math.max(columnWidths[index % columns], cell);
  }
  const numeric = entries.every((_, index) => typeof list[index] === "number" || typeof list[index] === "bigint");
  const rows = [];
  for (let first = 0; first < cells.length; first += columns) {
    const row = cells.slice(first, first + columns).map((cell, column, { length }) => {
      const padding = " ".repeat(columnWidths[column] - (widths[first + column] ?? 0));
      if (column === length - 1) return numeric ? `${padding}${cell}` : cell;
      return numeric ? `${padding}${cell}, ` : `${cell}, ${padding}`;
    });
    rows.push(row.join(""));
  }
  return rows.concat(entries.slice(cells.length));
}
