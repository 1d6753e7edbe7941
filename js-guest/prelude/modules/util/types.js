// The module `util/types`.

export { types as default } from "../../internal/util/types.js";
