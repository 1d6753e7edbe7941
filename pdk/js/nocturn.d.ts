// What nocturn's JavaScript guest defines beyond the language. It takes the place of the DOM's and Node's declarations,
// and has the parts of those that most plugins use, as they are in Node mode.
// The tools' own types are in tools.d.ts.

declare namespace Nocturn {
  type ErrorCode = "denied" | "unknown_tool" | "invalid_args" | "not_found" | "too_large" | "failed";

  /** What a failed tool call throws. A plugin's tool that throws an error with such a `code` fails with that code. */
  interface ToolError extends Error {
    code: ErrorCode;
  }

  /** Gets arguments that match its `parameters`. A string is returned as it is, and any other value as JSON. */
  type Tool = { run(args: unknown): unknown }["run"];

  interface Plugin {
    tools: Record<string, Tool>;
  }

  /** The file tools. Paths start from the root. */
  interface Files {
    readFile(path: string): Promise<string>;
    /** `details` adds `mtime`, `mode` and `isLink`. */
    list(path?: string, options?: { details?: boolean }): Promise<Entry[]>;
    stat(path: string, options?: { details?: boolean }): Promise<Stat>;
    /** A glob without a `/` matches names at any depth. */
    search(pattern: string, path?: string): Promise<string[]>;
    writeFile(path: string, content: string | Uint8Array): Promise<Written>;
    remove(path: string): Promise<Removed>;
    move(from: string, to: string): Promise<Moved>;
    copy(from: string, to: string): Promise<Copied>;
    /** Makes its parents too. */
    mkdir(path: string): Promise<Made>;
  }

  /** Everything here goes through `call`, so the tool behind it must be in the manifest's `uses`. */
  interface Host {
    call: Call;
    callAsync: CallAsync;
    /** The manifest's `config`, with `--config` on top. */
    config: Record<string, string | undefined>;
    fs: Files;
    /** `time_now` */
    now(): Now;
    /** `dns_resolve` */
    resolve(host: string, type?: DnsResolveArgs["type"]): Resolved;
    /** `ping`, which throws if there is no answer. */
    ping(host: string): Pong;
    /** `whoami` */
    whoami(): Identity;
    /** `notify` */
    notify(message: string, title?: string): Sent;
    /** `remind`. `when` is such as `in 30m`, or RFC 3339. */
    remind(when: string | Date, message: string, title?: string): Scheduled;
    /** `remind_list`, soonest first. */
    reminders(): Reminder[];
    /** `remind_cancel` */
    cancelReminder(id: string): Cancelled;
    /** `wake` */
    wake(seconds: number, note: string): Woken;
    /** `skill_read` */
    skillFile(skill: string, path: string): string;
    /** `memory_read` and `memory_write` */
    memory: { read(path: string): string; write(path: string, content: string, summary?: string): Written };
    /** `knowledge_search` */
    knowledge: { search(query: string, limit?: number): Passage[] };
  }

  type Encoding = "utf8" | "utf-8" | "utf16le" | "latin1" | "binary" | "ascii" | "hex" | "base64" | "base64url";
  type Bytes = ArrayBuffer | ArrayBufferView;
  type Pairs = Iterable<readonly string[]> | Record<string, string>;
  type Body = string | Bytes | Blob | URLSearchParams | FormData | ReadableStream | null;
  type Timer = number | object;
  type AsText = Encoding | { encoding: Encoding };

  type Printer = "assert" | "debug" | "error" | "group" | "groupEnd" | "info" | "log" | "timeLog" | "trace" | "warn";

  interface Console
    extends Record<Printer, (...values: unknown[]) => void>,
      Record<"count" | "countReset" | "time" | "timeEnd", (label?: string) => void> {
    dir(value: unknown, options?: InspectOptions): void;
    table(data: unknown, properties?: string[]): void;
  }

  interface InspectOptions {
    breakLength?: number;
    depth?: number | null;
    maxArrayLength?: number | null;
    maxStringLength?: number | null;
    sorted?: boolean;
  }

  interface Output {
    fd: number;
    write(chunk: string | Uint8Array, written?: () => void): boolean;
  }

  /** What `Headers`, `URLSearchParams` and `FormData` share. */
  interface Fields<Value = string> extends Iterable<[string, Value]> {
    append(name: string, value: string): void;
    delete(name: string): void;
    get(name: string): Value | null;
    has(name: string): boolean;
    set(name: string, value: string): void;
    forEach(visit: (value: Value, name: string, fields: this) => void): void;
    entries(): IteratorObject<[string, Value]>;
    keys(): IteratorObject<string>;
    values(): IteratorObject<Value>;
  }

  /** What `Request` and `Response` share. A body can be read once. */
  interface Message {
    readonly headers: Headers;
    readonly url: string;
    readonly body: ReadableStream<Uint8Array<ArrayBuffer>> | null;
    readonly bodyUsed: boolean;
    text(): Promise<string>;
    json(): Promise<ReturnType<JSON["parse"]>>;
    bytes(): Promise<Uint8Array<ArrayBuffer>>;
    arrayBuffer(): Promise<ArrayBuffer>;
    blob(): Promise<Blob>;
    formData(): Promise<FormData>;
    clone(): this;
  }

  interface Modules {
    buffer: typeof import("node:buffer");
    fs: typeof import("node:fs");
    "fs/promises": typeof import("node:fs/promises");
    path: typeof import("node:path");
    util: typeof import("node:util");
  }

  type Path = string | Uint8Array | URL;
  type Content = string | ArrayBufferView;
  type Chunks = Iterable<Content> | AsyncIterable<Content>;
  /** A `Date`, or seconds since 1970. */
  type Time = Date | number | string;
  type Mode = number | string;
  type Flags = string | number;
  type ReadAsText = Encoding | { encoding: Encoding; flag?: Flags };
  type ReadAsBytes = { encoding?: null; flag?: Flags };
  type WriteOptions = Encoding | { encoding?: Encoding | null; flag?: Flags; mode?: Mode; flush?: boolean };
  type Span = { offset?: number; length?: number; position?: number | null };
  type MkdirOptions = Mode | { recursive?: boolean; mode?: Mode };
  type RmOptions = { force?: boolean; recursive?: boolean };

  /** A link cannot be made, so one is refused unless `dereference` is set or `filter` leaves it out. */
  interface CpOptions<Answer>
    extends Partial<Record<"dereference" | "errorOnExist" | "force" | "preserveTimestamps" | "recursive", boolean>> {
    filter?(from: string, to: string): Answer;
  }

  type FileKind = "BlockDevice" | "CharacterDevice" | "Directory" | "FIFO" | "File" | "Socket" | "SymbolicLink";
  type FileTime = "atime" | "birthtime" | "ctime" | "mtime";
  type FileNumber = "blksize" | "blocks" | "dev" | "gid" | "ino" | "mode" | "nlink" | "rdev" | "size" | "uid";

  interface Dirent extends Record<`is${FileKind}`, () => boolean> {
    name: string;
    parentPath: string;
  }

  type Stats<Count = number> = Record<`is${FileKind}`, () => boolean> &
    Record<FileNumber | `${FileTime}Ms`, Count> &
    Record<FileTime, Date>;
  type BigIntStats = Stats<bigint> & Record<`${FileTime}Ns`, bigint>;

  interface StatSync<Target> {
    (file: Target, options?: { bigint?: false; throwIfNoEntry?: true }): Stats;
    (file: Target, options: { bigint: true; throwIfNoEntry?: true }): BigIntStats;
    (file: Target, options: { bigint?: false; throwIfNoEntry: boolean }): Stats | undefined;
    (file: Target, options: { bigint: true; throwIfNoEntry: boolean }): BigIntStats | undefined;
  }

  interface StatLater {
    (path: Path, options?: { bigint?: false }): Promise<Stats>;
    (path: Path, options: { bigint: true }): Promise<BigIntStats>;
  }

  interface Dir extends AsyncIterable<Dirent> {
    readonly path: string;
    read(): Promise<Dirent | null>;
    readSync(): Dirent | null;
    close(): Promise<void>;
    closeSync(): void;
  }

  type Read<Into> = Promise<{ bytesRead: number; buffer: Into }>;
  type Wrote<From> = Promise<{ bytesWritten: number; buffer: From }>;

  interface FileHandle extends AsyncDisposable {
    readonly fd: number;
    read<Into extends ArrayBufferView>(buffer: Into, span?: Span): Read<Into>;
    read<Into extends ArrayBufferView>(
      buffer: Into,
      offset: number,
      length?: number,
      position?: number | null,
    ): Read<Into>;
    read<Into extends ArrayBufferView = Buffer>(options?: Span & { buffer?: Into }): Read<Into>;
    write<From extends ArrayBufferView>(buffer: From, span?: Span): Wrote<From>;
    write<From extends ArrayBufferView>(
      buffer: From,
      offset: number,
      length?: number,
      position?: number | null,
    ): Wrote<From>;
    write(text: string, position?: number | null, encoding?: Encoding): Wrote<string>;
    readv<Into extends ArrayBufferView[]>(
      buffers: Into,
      position?: number,
    ): Promise<{ bytesRead: number; buffers: Into }>;
    writev<From extends ArrayBufferView[]>(
      buffers: From,
      position?: number,
    ): Promise<{ bytesWritten: number; buffers: From }>;
    readFile(options: AsText): Promise<string>;
    readFile(options?: { encoding?: null }): Promise<Buffer>;
    writeFile(content: Content | Chunks, options?: AsText): Promise<void>;
    appendFile(content: Content | Chunks, options?: AsText): Promise<void>;
    stat(options?: { bigint?: false }): Promise<Stats>;
    stat(options: { bigint: true }): Promise<BigIntStats>;
    truncate(length?: number): Promise<void>;
    utimes(atime: Time, mtime: Time): Promise<void>;
    sync(): Promise<void>;
    datasync(): Promise<void>;
    close(): Promise<void>;
  }

  type FileConstant =
    | `${"F" | "R" | "W" | "X"}_OK`
    | `COPYFILE_${"EXCL" | "FICLONE"}`
    | `O_${"RDONLY" | "WRONLY" | "RDWR" | "CREAT" | "EXCL" | "TRUNC" | "APPEND" | "DIRECTORY" | "NOFOLLOW" | "SYNC" | "DSYNC"}`
    | `S_IF${"MT" | "REG" | "DIR" | "LNK"}`
    | `S_I${"R" | "W" | "X"}${"USR" | "GRP" | "OTH"}`
    | `S_IRWX${"U" | "G" | "O"}`;
}

declare var nocturn: Nocturn.Host;
/** A plugin sets this, or exports its tools as an ES module. */
declare var plugin: Nocturn.Plugin;

/** In a plugin, all that is printed is its log. */
declare var console: Nocturn.Console;
declare function print(...values: unknown[]): void;
declare var process: {
  argv: string[];
  /** Always empty. */
  env: Record<string, string | undefined>;
  exitCode: number | string | undefined;
  exit(code?: number | string): never;
  /** `/mnt`, which `fs` takes for the root of the file tools. */
  cwd(): string;
  hrtime: { (since?: [number, number]): [number, number]; bigint(): bigint };
  nextTick<A extends unknown[]>(run: (...args: A) => void, ...args: A): void;
  stdout: Nocturn.Output;
  stderr: Nocturn.Output;
};
declare var performance: { now(): number; readonly timeOrigin: number };
declare var crypto: {
  /** At most 65,536 bytes at a time. */
  getRandomValues<T extends ArrayBufferView>(array: T): T;
  randomUUID(): string;
  subtle: { digest(algorithm: string, bytes: Nocturn.Bytes): Promise<ArrayBuffer> };
};

declare function require<Name extends keyof Nocturn.Modules>(name: Name | `node:${Name}`): Nocturn.Modules[Name];
declare function atob(base64: string): string;
declare function btoa(bytes: string): string;
declare function structuredClone<T>(value: T): T;
declare function queueMicrotask(run: () => void): void;
declare function setTimeout<A extends unknown[]>(run: (...args: A) => void, ms?: number, ...args: A): Nocturn.Timer;
declare function setTimeout(run: (value: undefined) => void, ms?: number): Nocturn.Timer;
declare function setInterval<A extends unknown[]>(run: (...args: A) => void, ms?: number, ...args: A): Nocturn.Timer;
declare function setImmediate<A extends unknown[]>(run: (...args: A) => void, ...args: A): Nocturn.Timer;
declare function clearTimeout(timer?: Nocturn.Timer): void;
declare function clearInterval(timer?: Nocturn.Timer): void;
declare function clearImmediate(timer?: Nocturn.Timer): void;

/** `http_read` for GET and HEAD, and otherwise `http_write`. Only Content-Type and the manifest's `headers` are sent. */
declare function fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;

interface RequestInit {
  method?: string;
  headers?: Nocturn.Pairs;
  body?: Nocturn.Body;
  /** Rejects the promise, but does not cut short a request that has been sent. */
  signal?: AbortSignal | null;
}

interface Request extends Nocturn.Message {
  readonly method: string;
  readonly signal: AbortSignal;
}
declare var Request: new (url: string | URL | Request, init?: RequestInit) => Request;

interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: Nocturn.Pairs;
}

interface Response extends Nocturn.Message {
  readonly ok: boolean;
  readonly redirected: boolean;
  readonly status: number;
  readonly statusText: string;
}
declare var Response: {
  new (body?: Nocturn.Body, init?: ResponseInit): Response;
  json(value: unknown, init?: ResponseInit): Response;
};

declare class ReadableStream<Chunk = unknown> {
  constructor(source?: object);
  static from<Chunk>(chunks: Iterable<Chunk> | AsyncIterable<Chunk>): ReadableStream<Chunk>;
  readonly locked: boolean;
  cancel(reason?: unknown): Promise<void>;
  getReader(): { read(): Promise<IteratorResult<Chunk, undefined>>; releaseLock(): void };
  pipeThrough<Out>(transform: { readable: ReadableStream<Out>; writable: object }): ReadableStream<Out>;
  pipeTo(destination: object): Promise<void>;
  tee(): [ReadableStream<Chunk>, ReadableStream<Chunk>];
  [Symbol.asyncIterator](): AsyncIterator<Chunk>;
}

declare class Blob {
  constructor(parts?: Iterable<string | Nocturn.Bytes | Blob>, options?: { type?: string });
  readonly size: number;
  readonly type: string;
  slice(start?: number, end?: number, type?: string): Blob;
  text(): Promise<string>;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
  arrayBuffer(): Promise<ArrayBuffer>;
}

declare class File extends Blob {
  constructor(
    parts: Iterable<string | Nocturn.Bytes | Blob>,
    name: string,
    options?: { type?: string; lastModified?: number },
  );
  readonly name: string;
  readonly lastModified: number;
}

declare class DOMException extends Error {
  constructor(message?: string, name?: string);
}

declare class Event {
  constructor(type: string, options?: { cancelable?: boolean });
  readonly type: string;
  readonly target: EventTarget | null;
  readonly defaultPrevented: boolean;
  preventDefault(): void;
  stopImmediatePropagation(): void;
}

declare class CustomEvent<Detail = unknown> extends Event {
  constructor(type: string, options?: { cancelable?: boolean; detail?: Detail });
  readonly detail: Detail;
}

declare class EventTarget {
  addEventListener(
    type: string,
    listener: (event: Event) => void,
    options?: { once?: boolean; signal?: AbortSignal },
  ): void;
  removeEventListener(type: string, listener: (event: Event) => void): void;
  dispatchEvent(event: Event): boolean;
}

declare class AbortSignal extends EventTarget {
  private constructor();
  static abort(reason?: unknown): AbortSignal;
  static any(signals: Iterable<AbortSignal>): AbortSignal;
  static timeout(ms: number): AbortSignal;
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted(): void;
}

declare class AbortController {
  readonly signal: AbortSignal;
  abort(reason?: unknown): void;
}

interface Headers extends Nocturn.Fields {}
declare var Headers: new (init?: Nocturn.Pairs) => Headers;

interface FormData extends Nocturn.Fields<string | File> {
  append(name: string, value: string | Blob, fileName?: string): void;
  set(name: string, value: string | Blob, fileName?: string): void;
  getAll(name: string): (string | File)[];
}
declare var FormData: new () => FormData;

interface URLSearchParams extends Nocturn.Fields {
  readonly size: number;
  getAll(name: string): string[];
  sort(): void;
}
declare var URLSearchParams: new (init?: string | Nocturn.Pairs) => URLSearchParams;

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  static parse(url: string | URL, base?: string | URL): URL | null;
  href: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  hash: string;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
  toJSON(): string;
}

declare var TextEncoder: new () => TextEncoder;
interface TextEncoder {
  readonly encoding: "utf-8";
  encode(text?: string): Uint8Array<ArrayBuffer>;
  encodeInto(text: string, target: Uint8Array): { read: number; written: number };
}

declare var TextDecoder: new (encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean }) => TextDecoder;
interface TextDecoder {
  readonly encoding: string;
  decode(bytes?: Nocturn.Bytes, options?: { stream?: boolean }): string;
}

declare namespace Nocturn {
  type IntegerFormat = `${"Int" | "UInt"}${"8" | `${"16" | "32"}${"BE" | "LE"}`}`;
  type NumberFormat = IntegerFormat | `${"Float" | "Double"}${"BE" | "LE"}`;
  type NumberAccess = Record<`read${NumberFormat}`, (offset?: number) => number> &
    Record<`write${NumberFormat}`, (value: number, offset?: number) => number>;
}

interface Buffer extends Uint8Array<ArrayBuffer>, Nocturn.NumberAccess {
  toString(encoding?: Nocturn.Encoding, start?: number, end?: number): string;
  toJSON(): { type: "Buffer"; data: number[] };
  equals(other: Uint8Array): boolean;
  compare(other: Uint8Array): number;
  copy(target: Uint8Array, targetStart?: number, start?: number, end?: number): number;
  write(text: string, offset?: number, encoding?: Nocturn.Encoding): number;
  indexOf(value: string | number | Uint8Array, offset?: number): number;
  includes(value: string | number | Uint8Array, offset?: number): boolean;
  slice(start?: number, end?: number): Buffer;
  subarray(start?: number, end?: number): Buffer;
}
declare var Buffer: {
  from(text: string, encoding?: Nocturn.Encoding): Buffer;
  from(bytes: ArrayLike<number>): Buffer;
  from(bytes: ArrayBuffer, offset?: number, length?: number): Buffer;
  alloc(size: number, fill?: string | number | Uint8Array): Buffer;
  allocUnsafe(size: number): Buffer;
  byteLength(value: string | Nocturn.Bytes, encoding?: Nocturn.Encoding): number;
  compare(a: Uint8Array, b: Uint8Array): number;
  concat(parts: readonly Uint8Array[], length?: number): Buffer;
  isBuffer(value: unknown): value is Buffer;
};

declare module "node:buffer" {
  export const Buffer: typeof globalThis.Buffer;
}

declare module "node:fs" {
  import Path = Nocturn.Path;

  export * as promises from "node:fs/promises";
  export const constants: Record<Nocturn.FileConstant, number>;
  export function readFileSync(file: Path | number, options: Nocturn.ReadAsText): string;
  export function readFileSync(file: Path | number, options?: Nocturn.ReadAsBytes): Buffer;
  export function writeFileSync(file: Path | number, content: Nocturn.Content, options?: Nocturn.WriteOptions): void;
  export function appendFileSync(file: Path | number, content: Nocturn.Content, options?: Nocturn.WriteOptions): void;
  export function truncateSync(path: Path, length?: number): void;
  export function copyFileSync(from: Path, to: Path, mode?: number): void;
  export function cpSync(from: Path, to: Path, options?: Nocturn.CpOptions<boolean>): void;
  export function renameSync(from: Path, to: Path): void;
  export function unlinkSync(path: Path): void;
  export function rmSync(path: Path, options?: Nocturn.RmOptions): void;
  export function rmdirSync(path: Path): void;
  export function mkdirSync(path: Path, options?: Nocturn.MkdirOptions): string | undefined;
  export function mkdtempSync(prefix: Path): string;
  export function readdirSync(path: Path, options: { withFileTypes: true; recursive?: boolean }): Nocturn.Dirent[];
  export function readdirSync(path: Path, options?: { recursive?: boolean }): string[];
  export function opendirSync(path: Path, options?: { recursive?: boolean }): Nocturn.Dir;
  export function existsSync(path: Path): boolean;
  export function accessSync(path: Path, mode?: number): void;
  export const statSync: Nocturn.StatSync<Path>;
  export const lstatSync: Nocturn.StatSync<Path>;
  export function readlinkSync(path: Path): string;
  export const realpathSync: { (path: Path): string; native(path: Path): string };
  export function utimesSync(path: Path, atime: Nocturn.Time, mtime: Nocturn.Time): void;
  export function lutimesSync(path: Path, atime: Nocturn.Time, mtime: Nocturn.Time): void;
  export function openSync(path: Path, flags?: Nocturn.Flags, mode?: Nocturn.Mode): number;
  export function closeSync(fd: number): void;
  export function readSync(fd: number, buffer: ArrayBufferView, span?: Nocturn.Span): number;
  export function readSync(
    fd: number,
    buffer: ArrayBufferView,
    offset: number,
    length: number,
    position?: number | null,
  ): number;
  export function writeSync(fd: number, buffer: ArrayBufferView, span?: Nocturn.Span): number;
  export function writeSync(
    fd: number,
    buffer: ArrayBufferView,
    offset: number,
    length?: number,
    position?: number | null,
  ): number;
  export function writeSync(fd: number, text: string, position?: number | null, encoding?: Nocturn.Encoding): number;
  export function readvSync(fd: number, buffers: readonly ArrayBufferView[], position?: number): number;
  export function writevSync(fd: number, buffers: readonly ArrayBufferView[], position?: number): number;
  export const fstatSync: Nocturn.StatSync<number>;
  export function ftruncateSync(fd: number, length?: number): void;
  export function futimesSync(fd: number, atime: Nocturn.Time, mtime: Nocturn.Time): void;
  export function fsyncSync(fd: number): void;
  export function fdatasyncSync(fd: number): void;
  export function createReadStream(path: Path, options?: Nocturn.Encoding | object): import("node:stream").Readable;
  export function createWriteStream(path: Path, options?: Nocturn.Encoding | object): import("node:stream").Writable;
}

declare module "node:fs/promises" {
  import Path = Nocturn.Path;
  import FileHandle = Nocturn.FileHandle;

  export const constants: Record<Nocturn.FileConstant, number>;
  export function readFile(file: Path | FileHandle, options: Nocturn.ReadAsText): Promise<string>;
  export function readFile(file: Path | FileHandle, options?: Nocturn.ReadAsBytes): Promise<Buffer>;
  export function writeFile(
    file: Path | FileHandle,
    content: Nocturn.Content | Nocturn.Chunks,
    options?: Nocturn.WriteOptions,
  ): Promise<void>;
  export const appendFile: typeof writeFile;
  export function truncate(path: Path, length?: number): Promise<void>;
  export function copyFile(from: Path, to: Path, mode?: number): Promise<void>;
  export function cp(from: Path, to: Path, options?: Nocturn.CpOptions<boolean | Promise<boolean>>): Promise<void>;
  export function rename(from: Path, to: Path): Promise<void>;
  export function unlink(path: Path): Promise<void>;
  export function rm(path: Path, options?: Nocturn.RmOptions): Promise<void>;
  export function rmdir(path: Path): Promise<void>;
  export function mkdir(path: Path, options?: Nocturn.MkdirOptions): Promise<string | undefined>;
  export function mkdtemp(prefix: Path): Promise<string>;
  export function readdir(path: Path, options: { withFileTypes: true; recursive?: boolean }): Promise<Nocturn.Dirent[]>;
  export function readdir(path: Path, options?: { recursive?: boolean }): Promise<string[]>;
  export function opendir(path: Path, options?: { recursive?: boolean }): Promise<Nocturn.Dir>;
  export function access(path: Path, mode?: number): Promise<void>;
  export const stat: Nocturn.StatLater;
  export const lstat: Nocturn.StatLater;
  export function readlink(path: Path): Promise<string>;
  export function realpath(path: Path): Promise<string>;
  export function utimes(path: Path, atime: Nocturn.Time, mtime: Nocturn.Time): Promise<void>;
  export function lutimes(path: Path, atime: Nocturn.Time, mtime: Nocturn.Time): Promise<void>;
  export function open(path: Path, flags?: Nocturn.Flags, mode?: Nocturn.Mode): Promise<FileHandle>;
}

declare module "node:path" {
  export const sep: "/";
  export function basename(path: string, suffix?: string): string;
  export function dirname(path: string): string;
  export function extname(path: string): string;
  export function isAbsolute(path: string): boolean;
  export function join(...parts: string[]): string;
  export function normalize(path: string): string;
  export function relative(from: string, to: string): string;
  export function resolve(...parts: string[]): string;
  export function parse(path: string): Record<"root" | "dir" | "base" | "ext" | "name", string>;
  export function format(parts: Partial<ReturnType<typeof parse>>): string;
}

declare module "node:util" {
  export const TextDecoder: typeof globalThis.TextDecoder;
  export const TextEncoder: typeof globalThis.TextEncoder;
  export function format(...values: unknown[]): string;
  export function inspect(value: unknown, options?: Nocturn.InspectOptions): string;
  export function isDeepStrictEqual(a: unknown, b: unknown): boolean;
  export function promisify<A extends unknown[], T>(
    run: (...args: [...A, (error: unknown, value: T) => void]) => void,
  ): (...args: A) => Promise<T>;
}

declare module "node:stream" {
  class Stream {
    on(event: string, listener: (...values: never[]) => void): this;
    once(event: string, listener: (...values: never[]) => void): this;
    destroy(error?: Error): this;
  }
  export class Readable extends Stream {
    constructor(options?: object);
    static from(chunks: Iterable<unknown> | AsyncIterable<unknown>, options?: object): Readable;
    pipe<To extends Writable>(to: To, options?: { end?: boolean }): To;
    push(chunk: unknown): boolean;
    [Symbol.asyncIterator](): AsyncIterator<string | Buffer>;
  }
  export class Writable extends Stream {
    constructor(options?: object);
    write(chunk: unknown, written?: (error?: Error | null) => void): boolean;
    end(chunk?: unknown, finished?: () => void): this;
  }
  export const Duplex: new (options?: object) => Readable & Writable;
  export const Transform: typeof Duplex;
  export const PassThrough: typeof Duplex;
}

/** Node's other modules, without their types. */
declare module "node:*";

declare module "buffer" {
  export * from "node:buffer";
}

declare module "fs" {
  export * from "node:fs";
}

declare module "fs/promises" {
  export * from "node:fs/promises";
}

declare module "path" {
  export * from "node:path";
}

declare module "util" {
  export * from "node:util";
}
