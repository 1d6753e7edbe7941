// The module `vm`. There is one context, so code can run only in that.

import { expectType, wrongType } from "../internal/checks.js";
import { refused } from "../internal/refused/members.js";
import { unavailable } from "../internal/unavailable.js";
import native from "../native.js";

const ONE_CONTEXT = "there is only one context; use runInThisContext, or new Function with the values as parameters";

/** A script's own choice is not used, because the name of a file decides what it imports. */
const FILE_NAME = "evalmachine.<anonymous>";

/** @param {{ timeout?: number } | undefined} options */
function checkOptions(options) {
  if (options?.timeout !== undefined) throw unavailable("The option 'timeout' of vm", "--timeout limits the whole run");
}

class Script {
  #bytecode;

  /** @param {unknown} code */
  constructor(code) {
    this.#bytecode = native.compile(FILE_NAME, `${code}`, false);
  }

  /**
   * @param {{ timeout?: number }} [options]
   * @returns {unknown}
   */
  runInThisContext(options) {
    checkOptions(options);
    return native.runBytecode(this.#bytecode);
  }
}

Object.assign(Script.prototype, refused("vm.Script", ONE_CONTEXT, "createCachedData runInContext runInNewContext"));

export default {
  ...refused("vm", ONE_CONTEXT, "createContext measureMemory runInContext runInNewContext"),
  Script,
  constants: {},

  /** @param {unknown} code */
  createScript: (code) => new Script(code),

  /** @type {(code: unknown, options?: { timeout?: number }) => unknown} */
  runInThisContext: (code, options) => new Script(code).runInThisContext(options),

  /** @param {unknown} object */
  isContext(object) {
    if (typeof object !== "object" || object === null) throw wrongType("object", "of type object", object);
    return false;
  },

  /** @type {(code: string, parameters?: string[], options?: Record<string, any>) => Function} */
  compileFunction(code, parameters = [], options = {}) {
    expectType("code", code, "string");
    if (options.parsingContext || options.contextExtensions?.length) throw unavailable("Another context", ONE_CONTEXT);
    return Object.defineProperty(new Function(...parameters, code), "name", { value: "" });
  },
};
