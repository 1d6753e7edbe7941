// `inspect.colors` and `inspect.styles`, which a program may change.

const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/** @type {Record<string, [on: number, off: number]>} */
export const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

for (const [index, hue] of HUES.entries()) {
  const bright = hue === "black" ? "gray" : `${hue}Bright`;
  /** @param {string} name */
  const background = (name) => `bg${name.charAt(0).toUpperCase()}${name.slice(1)}`;
  colors[hue] = [30 + index, 39];
  colors[background(hue)] = [40 + index, 49];
  colors[bright] = [90 + index, 39];
  colors[background(bright)] = [100 + index, 49];
}

const ALIASES = {
  grey: "gray",
  blackBright: "gray",
  bgGrey: "bgGray",
  bgBlackBright: "bgGray",
  faint: "dim",
  crossedout: "strikethrough",
  crossedOut: "strikethrough",
  strikeThrough: "strikethrough",
  conceal: "hidden",
  swapColors: "inverse",
  swapcolors: "inverse",
  doubleUnderline: "doubleunderline",
};

for (const [alias, name] of Object.entries(ALIASES)) {
  Object.defineProperty(colors, alias, { value: colors[name], writable: true, configurable: true });
}

/** @type {Record<string, string>} */
export const styles = Object.assign(Object.create(null), {
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
});
