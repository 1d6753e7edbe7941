// The files of the running program, as its author wrote them, for stacks and error reports.

import native from "../native.js";

/**
 * @typedef {object} SourceMap
 * @property {string[]} sources
 * @property {Uint32Array} table as `computed.d.ts` describes it
 */

/**
 * @typedef {object} Source
 * @property {string} [text] left out for a package's file, which is not quoted
 * @property {number} [shift] how many bytes were put before its first line
 * @property {[line: number, column: number, longer: number][]} [edits] those made to a model's script, in order
 * @property {SourceMap} [map] present if other code runs in its place
 * @property {boolean} [mayHaveInlineMap] which is read only when a stack is
 */

/** @typedef {{ file: string, line: number, column: number }} Place */

const ROW = 5;

/** @type {Map<string, Source>} by the name that QuickJS has for each */
export const sources = new Map();

/**
 * @param {string[]} names
 * @param {Uint8Array} [bytes] which start at a multiple of four
 * @returns {SourceMap}
 */
export function sourceMap(names, bytes = new Uint8Array()) {
  return { sources: names, table: new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) };
}

/**
 * Where the author wrote what QuickJS ran at `place`.
 *
 * @param {Place} place
 * @returns {Place}
 */
export function asWritten({ file, line, column }) {
  const source = sources.get(file) ?? {};
  const ran = { file, line, column: Math.max(column - (line === 1 ? (source.shift ?? 0) : 0), 1) };
  for (const [editedLine, start, longer] of source.edits?.toReversed() ?? []) {
    if (editedLine === line && ran.column > start) ran.column = Math.max(ran.column - longer, start);
  }
  if (source.mayHaveInlineMap) {
    const { sources: names, bytes } = native.compute("inlineSourceMap", {}, source.text ?? "");
    Object.assign(source, { mayHaveInlineMap: false, map: bytes && sourceMap(names, bytes) });
  }
  return (source.map && lookUp(source.map, ran)) ?? ran;
}

/**
 * By the last mapping at or before `place`, or else the first on its line.
 *
 * @param {SourceMap} map
 * @param {Place} place
 */
function lookUp({ sources: names, table }, { line, column }) {
  /** @type {(row: number, field: number) => number} counted from 1 */
  const at = (row, field) => (table[row * ROW + field] ?? NaN) + 1;
  let [low, high] = [0, table.length / ROW];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((at(middle, 0) - line || at(middle, 1) - column) <= 0) low = middle + 1;
    else high = middle;
  }
  const row = [low - 1, low].find((row) => at(row, 0) === line);
  return row === undefined ? undefined : { file: names[at(row, 2) - 1] ?? "", line: at(row, 3), column: at(row, 4) };
}
