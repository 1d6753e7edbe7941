// The synchronous functions of `fs`. The callback and promise forms are made from these.

export * from "./contents.js";
export { cpSync } from "./cp.js";
export * from "./descriptors.js";
export { opendirSync, readdirSync } from "./listing.js";
export * from "./metadata.js";
export * from "./names.js";
export {
  chmod as chmodSync,
  chown as chownSync,
  fchmod as fchmodSync,
  fchown as fchownSync,
  lchown as lchownSync,
  link as linkSync,
  symlink as symlinkSync,
} from "./refused.js";
