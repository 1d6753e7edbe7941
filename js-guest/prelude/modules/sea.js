// The module `sea`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `getAsset getAssetAsBlob getAssetKeys getRawAsset`;

export default {
  ...refused("sea", "a script is never a single executable; read files with fs", NAMES),
  isSea: () => false,
};
