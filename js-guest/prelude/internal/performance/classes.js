// The classes of the performance timeline that are globals.

export { PerformanceEntry, PerformanceMark, PerformanceMeasure } from "./entries.js";
export { PerformanceObserver, PerformanceObserverEntryList } from "./observer.js";
