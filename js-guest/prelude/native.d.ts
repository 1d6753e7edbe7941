// The functions that src/native/ defines. Only the prelude can import them.

type UrlPart = "protocol" | "username" | "password" | "host" | "hostname" | "port" | "pathname" | "search" | "hash";
export type UrlParts = Record<UrlPart | "href" | "origin", string>;

/** Why a call or a file request failed. The cause may be empty. */
export type Failure = { code: string; cause: string; message: string };

/** The fields of a file request's response, as `JSON.parse` would give them, or else `failure`. */
export type FileResponse = { failure?: Failure; [field: string]: ReturnType<JSON["parse"]> };

declare const native: {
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
  stderr(text: string): void;
  stdout(text: string): void;
  /** Milliseconds since this instance was first called. */
  uptime(): number;
};

export default native;
