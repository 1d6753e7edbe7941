// The module `console`, which is the global of that name.

export { console as default } from "../globals/console.js";
