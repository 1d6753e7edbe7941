// The module `sys`, which is an old name for `util`.

export { default } from "./util.js";
