// The functions that src/native/ defines. Only the prelude can import them.

import type { Computed } from "./computed.js";

type UrlPart = "protocol" | "username" | "password" | "host" | "hostname" | "port" | "pathname" | "search" | "hash";
export type UrlParts = Record<UrlPart | "href" | "origin", string>;

/** Why a call or a file request failed. The cause may be empty. */
export type Failure = { code: string; cause: string; message: string };

/** The fields of a file request's response, as `JSON.parse` would give them, or else `failure`. */
export type FileResponse = { failure?: Failure; [field: string]: ReturnType<JSON["parse"]> };

/** A hash or an HMAC that has been given some of its input. Asking for its result does not end it. */
export type Hasher = { add(bytes: Uint8Array): void; result(): Uint8Array<ArrayBuffer>; copy(): Hasher };

/** One stream of zlib's, with zlib's own numbers for flushes and return codes. */
export type ZlibStream = {
  /** One call of `deflate` or `inflate`. The two arrays must not overlap. */
  step(input: Uint8Array, output: Uint8Array, flush: number): [code: number, taken: number, given: number];
  setDictionary(dictionary: Uint8Array): boolean;
  /** The stream must have been flushed. */
  setLevel(level: number): boolean;
  /** Why inflating failed. */
  message(): string | undefined;
  /** Frees its memory at once. */
  close(): void;
};

declare const native: {
  /** The name of the innermost of the program's files on the stack. */
  callerFile(): string | undefined;
  /** The bytecode of a sloppy-mode script or an ES module. */
  compile(name: string, source: string, isModule: boolean): Uint8Array<ArrayBuffer>;
  /** Calls a function of the worker's, which throws a plain `Error` if it fails. A string goes as UTF-8. */
  compute<Name extends keyof Computed>(
    name: Name,
    args: Computed[Name][0],
    data?: string | Uint8Array,
  ): Computed[Name][1] & { bytes?: Uint8Array<ArrayBuffer> };
  crc32(start: number, bytes: Uint8Array): number;
  /** UTF-8, unless a byte-order mark says otherwise. The mark is dropped. */
  decodeDocument(bytes: Uint8Array): string;
  /** `windowBits` is negative for no header, and has 16 added for gzip's. */
  deflater(windowBits: number, level: number, memLevel: number, strategy: number): ZlibStream;
  /** With a key, an HMAC. */
  hasher(name: string, ...key: [Uint8Array] | []): Hasher;
  hashNames: string[];
  /** This and the other functions that derive a key fill `key`, and say whether they could. */
  hkdf(name: string, secret: Uint8Array, salt: Uint8Array, info: Uint8Array, key: Uint8Array): boolean;
  /** The exports of a file of the prelude. */
  importLibrary(path: string): object;
  /** The exports of a module that is prepared, unless it or one that it imports waits at its top level. */
  importNow(name: string): Record<string, unknown> | undefined;
  /** As for `deflater`, or with 32 added for either header. */
  inflater(windowBits: number): ZlibStream;
  /** The text in which the program last found a pattern, and both ends of that match and of each of its groups. */
  lastMatch(): [subject: string | undefined, bounds: (number | undefined)[]];
  /** The bytes of this instance's memory, and of the engine's values in it. */
  memoryUse(): [size: number, used: number];
  pbkdf2(name: string, password: Uint8Array, salt: Uint8Array, rounds: number, key: Uint8Array): boolean;
  /** The value of a compiled script. */
  runBytecode(bytecode: Uint8Array): (...args: unknown[]) => unknown;
  scrypt(
    password: Uint8Array,
    salt: Uint8Array,
    logCost: number,
    blockSize: number,
    lanes: number,
    key: Uint8Array,
  ): boolean;
  /** Fills `output` with SHAKE128 or SHAKE256 of `input`. */
  shake(strength: number, input: Uint8Array, output: Uint8Array): void;
  /** For `Date`. None, or a name that is no zone's, is UTC. */
  setTimeZone(name: string | undefined): void;
  /** Sends `{"tool": …, "args": …}` to the host, and returns the result or the failure. */
  call(request: string): string | Failure;
  /** Sets one part of a URL. The strings must be well formed. */
  changeUrl(href: string, part: string, value: string): UrlParts | undefined;
  /** Makes a decoder for one stream at a time. If it is `fatal`, malformed bytes give `undefined`. */
  charsetDecoder(
    label: string,
    fatal: boolean,
    keepBom: boolean,
  ): (piece: Uint8Array, last: boolean) => string | undefined;
  /** The name of the charset that a label stands for. */
  charsetName(label: string): string | undefined;
  compareBytes(left: Uint8Array, right: Uint8Array): -1 | 0 | 1;
  /** `JSON.stringify` with one argument. */
  compactJson(value: unknown): string | undefined;
  decodeLatin1(bytes: Uint8Array): string;
  decodeUtf16(littleEndian: Uint8Array): string;
  /** The engine's name for an object's class, such as `Map` or `AsyncFunction`. Empty for a primitive. */
  classOf(value: unknown): string;
  decodeUtf8(bytes: Uint8Array): string;
  /** The low byte of each code unit. */
  encodeLatin1(text: string): Uint8Array<ArrayBuffer>;
  encodeUtf16(text: string): Uint16Array<ArrayBuffer>;
  encodeUtf8(text: string): Uint8Array<ArrayBuffer>;
  /** Random bytes from the host. */
  entropy(length: number): Uint8Array<ArrayBuffer>;
  /** Ends the program with a status from 0 to 255. Nothing can catch it. */
  exit(status: number): never;
  /** Sends a file request that carries no bytes either way. */
  file(request: object): FileResponse;
  /** The response's bytes are its `content`: a string if `asText` and they are UTF-8, and otherwise an `ArrayBuffer`. */
  fileContent(request: object, asText: boolean): FileResponse;
  /** The response's bytes go into `buffer`, which must not be empty, and its `count` says how many there were. */
  fileInto(request: object, buffer: Uint8Array): FileResponse;
  /** The request carries `data`, a string as UTF-8. The response's `count` says how many bytes that was. */
  fileWith(request: object, data: string | Uint8Array): FileResponse;
  /** Where `needle` first occurs, or last occurs. */
  findBytes(haystack: Uint8Array, needle: Uint8Array, last: boolean): number | undefined;
  isUtf8(bytes: Uint8Array): boolean;
  /** The strings must be well formed. */
  parseUrl(input: string, base: string | undefined): UrlParts | undefined;
  /** What is behind a Map's or a Set's iterator. `kind` is 0 for keys, 1 for values and 2 for entries. */
  iteratorSource(iterator: object): [collection: Map<unknown, unknown> | undefined, kind: number, started: boolean];
  promiseState(promise: object): [state: "pending" | "fulfilled" | "rejected", result: unknown];
  proxyTarget(value: unknown): object | undefined;
  /** `Math.random`, seeded for this instance. */
  random(): number;
  sleep(milliseconds: number): void;
  stderr(data: string | Uint8Array): void;
  /** Whether this run of a script has printed anything. */
  hasPrinted(): boolean;
  stdout(data: string | Uint8Array): void;
  /** Milliseconds since this instance was first called. */
  uptime(): number;
};

export default native;
