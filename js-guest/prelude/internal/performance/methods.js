// The methods of `performance` that use its timeline.

import native from "../../native.js";
import { required } from "../../web/interface.js";
import { structuredClone } from "../../web/structured-clone.js";
import { coded, expectType } from "../checks.js";
import { absent } from "../unavailable.js";
import { checkTime, KEY, PerformanceEntry, PerformanceMark, PerformanceMeasure, select } from "./entries.js";
import { record, timeline } from "./observer.js";

const { DOMException } = /** @type {any} */ (globalThis);

const all = () => Object.values(timeline).flat();

/** @type {(type: string) => (name?: unknown) => void} */
const clearing = (type) => (name) => {
  timeline[type] = name === undefined ? [] : (timeline[type] ?? []).filter((entry) => entry.name !== `${name}`);
};

export const clearMarks = clearing("mark");
export const clearMeasures = clearing("measure");
export const eventLoopUtilization = absent("performance.eventLoopUtilization", "use performance.now");

export const getEntries = () => select(all());
/** @param {unknown[]} args a name, and a type */
export const getEntriesByName = (...args) => select(all(), `${required(args, "name")[0]}`, args[1]);
/** @param {unknown[]} args */
export const getEntriesByType = (...args) => select(all(), undefined, `${required(args, "type")[0]}`);
/** @param {unknown[]} args */
export const mark = (...args) => record(new PerformanceMark(...args));

/** @param {unknown} mark a name or a time */
function timeOf(mark) {
  if (typeof mark === "number") return checkTime("mark", mark);
  const found = timeline.mark?.findLast((entry) => entry.name === `${mark}`);
  if (found === undefined) throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
  return found.startTime;
}

/**
 * @param {string} name
 * @param {any} [from] a mark, or options
 * @param {unknown} [to]
 */
export function measure(name, from, to) {
  expectType("name", name, "string");
  const isOptions = typeof from === "object" && from !== null;
  const { start, end = to, duration, detail = null } = isOptions ? from : { start: from ?? undefined };
  /** @param {string} message */
  const invalid = (message) => coded(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  if (isOptions && to !== undefined && (from.start ?? from.end) !== undefined)
    throw invalid("endMark must not be specified");
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid("Must not have options.start, options.end, and options.duration specified");
  }
  const hasLength = duration !== undefined && (start ?? end) !== undefined;
  const endTime = end !== undefined ? timeOf(end) : hasLength ? timeOf(start) + duration : native.uptime();
  const startTime = start !== undefined ? timeOf(start) : hasLength ? endTime - duration : 0;
  const fields = {
    name,
    entryType: "measure",
    startTime,
    duration: endTime - startTime,
    detail: structuredClone(detail),
  };
  return record(new PerformanceMeasure(KEY, fields));
}

/** @param {Function} original */
export function timerify(original) {
  expectType("fn", original, "function");
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  const timed = function (...args) {
    const startTime = native.uptime();
    const end = () => {
      const duration = native.uptime() - startTime;
      record(
        new PerformanceEntry(KEY, { name: original.name, entryType: "function", startTime, duration, detail: args }),
      );
    };
    const result = new.target ? Reflect.construct(original, args) : Reflect.apply(original, this, args);
    if (!new.target && typeof result?.finally === "function") return result.finally(end);
    end();
    return result;
  };
  return Object.defineProperties(timed, {
    length: { value: original.length },
    name: { value: `timerified ${original.name}` },
  });
}
