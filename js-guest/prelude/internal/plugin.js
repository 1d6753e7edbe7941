// Finds a plugin's tools, and calls them.

import { mainModule } from "./modules/commonjs.js";

/** @type {Map<string, (args: unknown) => unknown>} */
const tools = new Map();

/**
 * Collects the tools of the plugin that has just been evaluated. Where a name repeats, the first place wins.
 *
 * @param {Record<string, any>} [exports] its exports, if it is an ES module
 */
export function findTools(exports = {}) {
  const { default: main, ...named } = exports;
  collect([Reflect.get(globalThis, "plugin")?.tools, named, named.tools, main?.tools ?? main]);
  // Only as a last resort, because a library that was pasted in may have put its own functions there.
  if (tools.size === 0) collect([Reflect.get(Object(mainModule.exports), "tools") ?? mainModule.exports]);
}

/** @param {unknown[]} holders */
function collect(holders) {
  for (const holder of holders) {
    if (typeof holder !== "object" || holder === null) continue;
    // Own properties only, or every plugin would have a tool named toString.
    for (const [name, tool] of Object.entries(holder)) {
      if (typeof tool === "function" && !tools.has(name)) tools.set(name, tool.bind(holder));
    }
  }
}

export function listTools() {
  return [...tools.keys()];
}

/**
 * @param {string} name
 * @param {unknown} args
 */
export async function callTool(name, args = {}) {
  const tool = tools.get(name);
  if (tool !== undefined) return tool(args);

  const hint =
    tools.size > 0
      ? `it defines ${listTools().join(", ")}`
      : "export a function of that name, or put one in globalThis.plugin.tools";
  throw new Error(`The plugin defines no tool '${name}': ${hint}`);
}
