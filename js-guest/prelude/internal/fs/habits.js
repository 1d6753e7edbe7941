// Where `fs` differs from Node's on purpose, to spare a short script some code.

export const habits = {
  /** `writeFile`, `appendFile`, `copyFile` and `rename` make the folders that are missing. */
  makesFolders: true,
  /** `readFile` with no encoding gives a string if the file is UTF-8. */
  readsText: true,
};
