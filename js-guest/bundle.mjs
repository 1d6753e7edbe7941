// Bundles each package that the prelude imports into an ES module of its library, and gathers their licences.
//
//   node bundle.mjs FOLDER LICENCE_FILE

import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import esbuild from "esbuild";

const [folder = "", licenceFile = ""] = process.argv.slice(2);
const here = import.meta.dirname;

/** What a package gets from the prelude, whatever a program has done to the global of that name. */
const GLOBALS = `
  export { Buffer } from "nocturn:globals/buffer.js";
  export { process } from "nocturn:globals/process.js";
  export * from "nocturn:internal/timer-globals.js";
  export { AbortController, AbortSignal } from "nocturn:web/abort.js";
  export { TextDecoder, TextEncoder } from "nocturn:web/text-coding.js";`;

/** The specifiers of the packages that the prelude imports. */
function importedPackages() {
  const files = fs.readdirSync(path.join(here, "prelude"), { recursive: true, encoding: "utf8" });
  const sources = files.filter((file) => file.endsWith(".js")).map((file) => path.join(here, "prelude", file));
  const imports = /^(?:import|export|\}) (?:[^"\n]*from )?"([^."][^"]*)";$/gm;
  const found = sources.flatMap((file) => [...fs.readFileSync(file, "utf8").matchAll(imports)]);
  return [...new Set(found.map(([, specifier = ""]) => specifier))].sort();
}

/**
 * Where one package imports a module of Node's, or the package of that name, it gets the guest's own.
 *
 * @type {esbuild.Plugin}
 */
const builtIns = {
  name: "built-ins",
  setup(build) {
    build.onResolve({ filter: /^nocturn:/ }, ({ path }) => ({ path, external: true, sideEffects: false }));
    // readable-stream falls back on `abort-controller`, which would be bundled for nothing.
    build.onResolve({ filter: /^(globals|abort-controller)$/ }, () => ({ path: "globals", namespace: "globals" }));
    build.onLoad({ filter: /./, namespace: "globals" }, () => ({ contents: GLOBALS }));
    build.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
      const name = path.replace(/^node:|\/$/g, "");
      return kind === "entry-point" || !isBuiltin(name) ? undefined : { path: name, namespace: kind };
    });
    const load = (/** @type {string} */ name) => `import { builtIn } from "nocturn:internal/modules/built-ins.js";
      module.exports = builtIn("${name}");`;
    for (const namespace of ["require-call", "import-statement"]) {
      build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: load(path) }));
    }
  },
};

/**
 * The errors of web streams get the codes that they have in Node.
 *
 * @type {esbuild.Plugin}
 */
const webStreamErrors = {
  name: "web-stream-errors",
  setup(build) {
    const head = `import { codedRangeError, codedTypeError } from "nocturn:internal/stream/web-errors.js";`;
    build.onLoad({ filter: /node_modules.web-streams-polyfill/ }, ({ path }) => ({
      contents: head + fs.readFileSync(path, "utf8").replace(/\b(?=(Range|Type)Error\()/g, "coded"),
    }));
  },
};

/** @param {string} directory a package's */
function licenceOf(directory) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(directory, "package.json"), "utf8"));
  const file = fs.readdirSync(directory).find((file) => /^licen[cs]e/i.test(file));
  if (file === undefined) throw new Error(`${name} has no licence file`);
  return `${name} ${version} (${license})\n\n${fs.readFileSync(path.join(directory, file), "utf8").trim()}\n`;
}

const { metafile } = await esbuild.build({
  absWorkingDir: here,
  bundle: true,
  chunkNames: "shared-[hash]",
  define: { "process.env.NODE_DEBUG": "undefined", "process.env.READABLE_STREAM": "undefined" },
  entryPoints: importedPackages().map((specifier) => ({ in: specifier, out: specifier })),
  format: "esm",
  inject: ["globals"],
  legalComments: "none",
  mainFields: ["module", "main"],
  metafile: true,
  outdir: path.resolve(folder),
  platform: "neutral",
  plugins: [builtIns, webStreamErrors],
  splitting: true,
});
const directories = Object.keys(metafile.inputs).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const licences = [...new Set(directories)].sort().map((directory) => licenceOf(path.join(here, directory)));
fs.writeFileSync(licenceFile, licences.join(`\n${"-".repeat(80)}\n\n`));
