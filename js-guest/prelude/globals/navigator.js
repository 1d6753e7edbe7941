// `navigator`, with fixed answers.

import { process } from "./process.js";

export const navigator = Object.freeze({
  hardwareConcurrency: 1,
  language: "en-US",
  languages: Object.freeze(["en-US"]),
  platform: `${process.platform} ${process.arch}`,
  userAgent: `Node.js/${Number.parseInt(process.versions.node, 10)}`,
});
