// The module `inspector/promises`, which can be imported but not used.

export { default } from "../inspector.js";
