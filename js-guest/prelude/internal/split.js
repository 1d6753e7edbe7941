// Makes `text.split(/^x/)` fail at once, as `src/regexp.rs` does for the other uses of a pattern.
//
// The engine's `split` tries a sticky copy of the pattern at each position. Searching for the next match gives the same
// pieces, and lets the pattern say that there is none.

const NativeRegExp = RegExp;
const { exec, [Symbol.split]: splitAtEachPosition } = RegExp.prototype;

/** Below this many characters, the engine's own way costs no more than setting up a search. */
const SHORTEST_TEXT = 64;

export function installSplit() {
  const methods = {
    /**
     * @this {RegExp}
     * @param {string} text
     * @param {number} [limit]
     */
    [Symbol.split](text, limit) {
      const isLong = typeof text === "string" && text.length >= SHORTEST_TEXT;
      if (isLong && (limit === undefined || typeof limit === "number") && isPlain(this) && this.source.includes("^")) {
        return splitBySearch(this, text, (limit ?? -1) >>> 0);
      }
      return splitAtEachPosition.call(this, text, limit);
    },
  };
  RegExp.prototype[Symbol.split] = methods[Symbol.split];
}

/**
 * Whether none of the program's own code would take part in a split.
 *
 * @param {RegExp} pattern
 */
function isPlain(pattern) {
  return (
    Object.getPrototypeOf(pattern) === NativeRegExp.prototype &&
    Reflect.ownKeys(pattern).length === 1 &&
    pattern.exec === exec &&
    pattern.constructor === NativeRegExp &&
    NativeRegExp[Symbol.species] === NativeRegExp
  );
}

/**
 * @param {RegExp} pattern
 * @param {string} text
 * @param {number} limit
 */
function splitBySearch(pattern, text, limit) {
  const search = new NativeRegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`);
  const takesCodePoints = /[uv]/.test(search.flags);
  const pieces = [];
  let start = 0;
  while (pieces.length < limit) {
    const match = search.exec(text);
    if (match === null || match.index === text.length) break;
    if (search.lastIndex === start) {
      search.lastIndex += takesCodePoints && (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
    } else {
      pieces.push(text.slice(start, match.index));
      for (let group = 1; group < match.length; group++) pieces.push(match[group]);
      start = search.lastIndex;
    }
  }
  pieces.push(text.slice(start));
  if (pieces.length > limit) pieces.length = limit;
  return /** @type {string[]} */ (pieces);
}
