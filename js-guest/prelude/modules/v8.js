// The module `v8`, which can be imported but not used.

import { refused } from "../internal/refused/members.js";

const NAMES = `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer cachedDataVersionTag deserialize
  getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics getHeapStatistics
  isStringOneByteRepresentation queryObjects serialize setFlagsFromString setHeapSnapshotNearHeapLimit stopCoverage
  takeCoverage writeHeapSnapshot`;

export default {
  ...refused(
    "v8",
    "the engine is not V8; use structuredClone or JSON to copy, and process.memoryUsage to measure",
    NAMES,
  ),
  promiseHooks: {},
  startupSnapshot: { isBuildingSnapshot: () => false },
};
