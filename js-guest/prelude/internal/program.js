// What the host said of the running program. It imports nothing, so that any file can ask.

export const program = {
  /** Its entry file's name in stacks. */
  name: "",
  /** Where that file is, for what it imports. */
  path: "",
  /** Whether that is a real place. Otherwise the file is in no folder that it can read. */
  isPlaced: false,
  /** A plugin is one file, and imports no other. */
  isPlugin: false,
  isInNodeMode: false,
  /** Whether the entry file is being read as an ES module. */
  isModule: false,
  stdinIsTerminal: false,
  /** @type {string | undefined} the time zone that it has unless `TZ` names one; none for UTC */
  zone: undefined,
};
