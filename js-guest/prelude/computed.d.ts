// The functions that the worker computes natively, in the crate nocturn-builtins, as `native.compute` calls them.

export type Format = "module" | "commonjs" | "json" | "addon" | "wasm" | null | undefined;

/** The column counts bytes. */
type SyntaxProblem = { message: string; line: number; column: number };

/** Without a format, the syntax decides. */
export type CompileRequest = { name: string; format: Format; isTypeScript: boolean };

export type Compiled = {
  error?: SyntaxProblem;
  isModule?: boolean;
  /** An ES module's specifiers. */
  imports?: string[];
  /** What a CommonJS file exports, and the specifiers whose exports it passes on. */
  names?: string[];
  reexports?: string[];
  /** How many bytes were put before its first line. */
  shift?: number;
  /** Present if the bytes start with the table of a source map. The rest is bytecode. */
  tableLength?: number;
};

/** A file, a built-in module, or a `message`. With no `code`, that says only that there is no such file. */
export type Resolved = {
  path?: string;
  format?: Format;
  builtIn?: string;
  message?: string;
  code?: string | null;
  /** The first failure of a file request on the way, in the ABI's form. */
  refusal?: string | null;
};

export type BrotliSettings = {
  mode: number;
  quality: number;
  windowBits: number;
  blockBits: number;
  isWithoutContext: boolean;
  sizeHint: number;
};

/** The first two come with the output. The limit is the caller's, or 64 MiB if that is less. */
type BrotliOutcome =
  | { outcome: "ended"; taken: number }
  | { outcome: "unfinished" }
  | { outcome: "tooLarge"; limit: number }
  | { outcome: "damaged"; errno: number };

/**
 * Each function's arguments and its answer. A source is passed as the call's data.
 *
 * The table of a source map has five 32-bit numbers for each mapping, in order and all from 0: the line and the byte that
 * run, the number of the source, and the line and the UTF-16 unit in that.
 */
export type Computed = {
  /** Unless it `isWhole`, the bytes stop at the last of the `flushes`, which are places in the input. */
  brotliCompress: [BrotliSettings & { limit: number; flushes: number[]; isWhole: boolean }, BrotliOutcome];
  brotliDecompress: [{ limit: number }, BrotliOutcome];
  commonJsExports: [object, { names: string[]; reexports: string[] }];
  /** The host has another instance do this one, or has the answer in its cache. */
  compile: [CompileRequest, Compiled];
  /** The bytes are the table. */
  inlineSourceMap: [object, { sources: string[] }];
  /** `at` is in seconds. This and the others that start with `intl` are in the crate nocturn-intl. */
  intlIsDaylight: [{ zone: string; at: number }, [boolean]];
  /** The text before each item, and then the text after the last. */
  intlListLiterals: [{ locale: string; type: string; style: string; items: string[] }, string[]];
  /** The data is a language tag. */
  intlLocale: [object, { canonical: string; maximal: string; minimal: string } | { canonical: null }];
  /** The data is the number as it is shown. */
  intlPlural: [{ locale: string; isOrdinal: boolean }, [category: string]];
  intlPluralCategories: [{ locale: string; isOrdinal: boolean }, string[]];
  /** Where each segment of the data ends, in UTF-16 units. */
  intlSegments: [{ granularity: string }, number[]];
  /** A string whose order by code unit is the order of the data. The locale's keywords are the other options. */
  intlSortKey: [{ locale: string; sensitivity: string; ignorePunctuation: boolean }, [key: string]];
  /** `null` if it is not JavaScript. Each edit is a line, a column, and by how much it lengthened that line. */
  modelScript: [
    { isKept: boolean },
    { fitted: { code: string; names: string[]; edits: [number, number, number][] } | null },
  ];
  /** What a source passes to `require` and `import()`, with `null` for what is computed. */
  requested: [object, (string | null)[]];
  resolve: [{ specifier: string; folder: string; import: boolean }, Resolved];
  /** The bytes are the table. */
  typeScript: [{ module: boolean; keepsImports: boolean }, { code?: string; error?: SyntaxProblem }];
  /** Seconds ahead of UTC at the second `at`, and the seconds at which that starts and stops being so. */
  zonePeriod: [{ zone: string; at: number }, [offset: number, from: number | null, until: number | null]];
};
