// The synchronous functions of `fs`. The callback and promise forms are made from these.

export * from "./contents.js";
export { cpSync } from "./cp.js";
export * from "./descriptors.js";
export { globSync, opendirSync, readdirSync } from "./listing.js";
export * from "./metadata.js";
export * from "./modes.js";
export * from "./names.js";
export {
  chown as chownSync,
  fchown as fchownSync,
  lchown as lchownSync,
  link as linkSync,
  statfs as statfsSync,
  symlink as symlinkSync,
} from "./refused.js";
