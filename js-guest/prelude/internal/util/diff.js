// The shortest list of changes between two sequences, by Myers's algorithm.

/** @typedef {[change: -1 | 0 | 1, item: string]} Step 1 is only in the first sequence, and -1 only in the second */

/** Memory grows with the square of the number of changes. Past this many, all that is left is shown as changed. */
const MOST_CHANGES = 2000;

/**
 * @param {ArrayLike<string>} first
 * @param {ArrayLike<string>} second
 * @param {(a: string, b: string) => boolean} [isSame]
 * @returns {Step[]}
 */
export function differences(first, second, isSame = Object.is) {
  /** @typedef {{ x: number, y: number, change: -1 | 0 | 1, kept: number, before: Path | undefined }} Path */
  /** @type {(sequence: ArrayLike<string>, index: number) => string} */
  const at = (sequence, index) => sequence[index] ?? "";

  /** @type {(before: Path | undefined, change: -1 | 0 | 1) => Path} one change, and then all that is the same */
  const extend = (before, change) => {
    let x = (before?.x ?? 0) + Number(change > 0);
    let y = (before?.y ?? 0) + Number(change < 0);
    let kept = 0;
    for (; x < first.length && y < second.length && isSame(at(first, x), at(second, y)); x++, y++) kept++;
    return { x, y, change, kept, before };
  };

  /** The furthest path on each diagonal. */
  let paths = [extend(undefined, 0)];
  /** @param {Path} path */
  const isWhole = (path) => path.x >= first.length && path.y >= second.length;
  while (!paths.some(isWhole)) {
    if (paths.length > MOST_CHANGES) {
      /** @type {(sequence: ArrayLike<string>, change: 1 | -1) => Step[]} */
      const all = (sequence, change) => Array.from(sequence, (item) => [change, item]);
      return all(first, 1).concat(all(second, -1));
    }
    const last = paths;
    paths = Array.from({ length: last.length + 1 }, (_, index) => {
      const [below, above] = [last[index - 1], last[index]];
      return below === undefined || (above !== undefined && below.x < above.x) ? extend(above, -1) : extend(below, 1);
    });
  }

  /** @type {Step[]} */
  const steps = [];
  for (let path = paths.find(isWhole); path !== undefined; path = path.before) {
    const { x, y, change, kept } = path;
    for (let back = 1; back <= kept; back++) {
      const item = at(first, x - back);
      steps.push([0, item.endsWith(",") ? item : at(second, y - back)]);
    }
    if (change !== 0) steps.push([change, change > 0 ? at(first, x - kept - 1) : at(second, y - kept - 1)]);
  }
  return steps.reverse();
}
