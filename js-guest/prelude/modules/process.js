// The module `process`, which is the global of that name.

export { process as default } from "../globals/process.js";
