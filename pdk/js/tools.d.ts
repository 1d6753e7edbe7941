// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

declare namespace Nocturn {
  /** Read a file, at most 1 MiB in one call. */
  interface FileReadArgs {
    /** The file, from the root. */
    path: string;
    /** The byte to start at. */
    offset?: number | null;
    /** The most bytes to read. Text ends at the last whole character. */
    length?: number | null;
    /** How to return the content; utf8 by default. */
    encoding?: "utf8" | "base64" | null;
  }

  /** List a folder, sorted by name. */
  interface FileListArgs {
    /** The folder; the root by default. */
    path?: string | null;
    /** Add `mtime`, `mode` and `isLink` to each entry. */
    details?: boolean | null;
  }

  /** Tell whether a path exists, whether it is a folder, and its size. */
  interface FileStatArgs {
    /** The file or folder, from the root. */
    path: string;
    /** Add `mtime`, `mode` and `isLink`. */
    details?: boolean | null;
  }

  /** Find files by a glob, and give their paths from the root, sorted. */
  interface FileSearchArgs {
    /** A glob: `*` stays inside a folder and `**` crosses. Without a `/` it matches names at any depth. */
    pattern: string;
    /** The folder to search; the root by default. */
    path?: string | null;
  }

  /** Replace a file atomically, or append to it. */
  interface FileWriteArgs {
    /** The file, from the root. Missing folders are made. */
    path: string;
    /** What to write. */
    content: string;
    /** How `content` is encoded; utf8 by default. */
    encoding?: "utf8" | "base64" | null;
    /** Add to the end instead of replacing. */
    append?: boolean | null;
  }

  /** Make a folder, unless it exists. */
  interface FileMkdirArgs {
    /** The folder, from the root. Missing folders on the way are made too. */
    path: string;
  }

  /** Copy a file of any size. */
  interface FileCopyArgs {
    /** The file to copy. */
    from: string;
    /** The path of the copy. Missing folders are made, and a file that is there is replaced. */
    to: string;
  }

  /** Remove a file or an empty folder. */
  interface FileRemoveArgs {
    /** The file or empty folder, from the root. */
    path: string;
  }

  /** Move or rename a file or a folder. */
  interface FileMoveArgs {
    /** The file or folder to move. */
    from: string;
    /** Its new path. Missing folders are made, and a file that is there is replaced. */
    to: string;
  }

  /** Fetch a URL with GET or HEAD, following redirects. */
  interface HttpReadArgs {
    /** An http or https URL. */
    url: string;
    /** GET by default. */
    method?: "GET" | "HEAD" | null;
    /** Request headers. A script may send Accept, Accept-Language, Cache-Control and If-*, and a plugin those in its manifest. */
    headers?: Record<string, string> | null;
  }

  /** Send a POST, PUT, PATCH or DELETE request, following redirects. */
  interface HttpWriteArgs {
    /** An http or https URL. */
    url: string;
    /** POST by default. */
    method?: "POST" | "PUT" | "PATCH" | "DELETE" | null;
    /** What to send. */
    body?: string | null;
    /** How `body` is encoded; utf8 by default. */
    encoding?: "utf8" | "base64" | null;
    /** The body's media type. */
    content_type?: string | null;
    /** Request headers. Those of http_read are sent, and Content-Type. */
    headers?: Record<string, string> | null;
  }

  /** Look up a host's DNS records. */
  interface DnsResolveArgs {
    /** A host name, or an address for PTR. */
    host: string;
    /** A by default. IP is A and AAAA together. */
    type?: "A" | "AAAA" | "IP" | "MX" | "TXT" | "CNAME" | "NS" | "PTR" | "SRV" | null;
  }

  /** Send one ICMP echo to a host, and time the answer. */
  interface PingArgs {
    /** A host name or an address. */
    host: string;
  }

  /** Show the user a notification. */
  interface NotifyArgs {
    /** What to say. */
    message: string;
    /** A heading for it. */
    title?: string | null;
  }

  /** Set a reminder, which outlives this run. */
  interface RemindArgs {
    /** A delay such as `in 30m` or `in 2 days`, or a time to come in RFC 3339. */
    when: string;
    /** What to say. */
    message: string;
    /** A heading for it. */
    title?: string | null;
  }

  /** Cancel any of the user's reminders. */
  interface RemindCancelArgs {
    /** The reminder, from `remind` or `remind_list`. */
    id: string;
  }

  /** Read a memory note. */
  interface MemoryReadArgs {
    /** The note, such as `projects/garden.md`. */
    path: string;
  }

  /** Replace a memory note, which later runs can read. */
  interface MemoryWriteArgs {
    /** The note, which ends in `.md`. */
    path: string;
    /** Its whole text. */
    content: string;
    /** One line that says what is in it. */
    summary?: string | null;
  }

  /** Read a file of an installed skill, at most 1 MiB in one call. */
  interface SkillReadArgs {
    /** The skill. */
    name: string;
    /** The file, from the skill's folder. */
    path: string;
    /** The byte to start at. */
    offset?: number | null;
    /** The most bytes to read. */
    length?: number | null;
    /** How to return the content; utf8 by default. */
    encoding?: "utf8" | "base64" | null;
  }

  /** Resume this chat after a delay, to check on something or go on with it; only in a chat. */
  interface WakeArgs {
    /** How long from now. Below 1 counts as 1, and above 3600 as 3600. */
    seconds: number;
    /** What the model is told then. */
    note: string;
  }

  /** Search knowledge/ by meaning, best first; the query and the passages go to your embeddings server. */
  interface KnowledgeSearchArgs {
    /** What to look for, in plain words. */
    query: string;
    /** The most passages to give; 5 by default. Above 20 counts as 20. */
    limit?: number | null;
  }

  /** What became of a reminder. */
  interface Cancelled {
    /** The id that was given. */
    id: string;
    /** False if no such reminder was waiting. */
    cancelled: boolean;
  }

  /** What was copied. */
  interface Copied {
    /** The file that was read. */
    from: string;
    /** The file that was written. */
    to: string;
  }

  /** A file or folder in a listing. */
  interface Entry {
    /** Its name, without the folder. */
    name: string;
    /** Whether it is a folder. */
    isDir: boolean;
    /** Its length in bytes if it is a file, and otherwise 0. */
    size: number;
    /** With `details`: when it last changed, in milliseconds since 1970. */
    mtime?: number | null;
    /** With `details`: its permission bits, such as 420 for 0o644. */
    mode?: number | null;
    /** With `details`: whether it is a symlink, in which case the rest is about what it points at. */
    isLink?: boolean | null;
  }

  /** Who the user seems to be. */
  interface Identity {
    /** Their name, or nothing if they were not recognised. */
    name: string;
    /** How sure the application is, from 0 to 1. */
    confidence: number;
  }

  /** The folder that is there now. */
  interface Made {
    /** Its path. */
    path: string;
    /** False if it was there already. */
    created: boolean;
  }

  /** What was moved. */
  interface Moved {
    /** The path that it had. */
    from: string;
    /** The path that it has now. */
    to: string;
  }

  /** A moment, and the user's time zone. */
  interface Now {
    /** Seconds since 1970. */
    unix: number;
    /** Local time, in RFC 3339. */
    iso: string;
    /** The same moment in UTC. */
    utc: string;
    /** The zone's IANA name, or its abbreviation if it has none. */
    timezone: string;
    /** How far the zone is ahead of UTC. */
    offset_seconds: number;
  }

  /** A part of a document. */
  interface Passage {
    /** Its file, from the root. */
    file: string;
    /** The headings that it is under, as in `Garden > Roses`, or nothing. */
    heading: string;
    /** Its text. */
    text: string;
    /** How like the query it is, from -1 to 1. */
    score: number;
  }

  /** An answer to a ping. */
  interface Pong {
    /** The host, as it was given. */
    host: string;
    /** The address that answered. */
    ip: string;
    /** Always true: no answer within 3 seconds is a failure. */
    ok: boolean;
    /** The round trip, in milliseconds. */
    rtt_ms: number;
  }

  /** A reminder that has not been delivered yet. */
  interface Reminder {
    /** What `remind_cancel` takes. */
    id: string;
    /** When it falls due, in UTC. */
    fireAt: string;
    /** What it says. */
    message: string;
    /** Its heading, which may be empty. */
    title: string;
  }

  /** What was removed. */
  interface Removed {
    /** The path that is gone. */
    path: string;
    /** Always true: a path that does not exist is `not_found`. */
    removed: boolean;
  }

  /** What a name server said. */
  interface Resolved {
    /** The host that was looked up. */
    host: string;
    /** The type that was asked for. */
    type: "A" | "AAAA" | "IP" | "MX" | "TXT" | "CNAME" | "NS" | "PTR" | "SRV";
    /** The records, perhaps none. MX is `preference host`, and SRV is `priority weight port host`. */
    records: Array<string>;
  }

  /** An HTTP response, of any status. */
  interface Response {
    /** The status code. */
    status: number;
    /** The code's usual name. */
    statusText: string;
    /** Where it came from, after redirects. */
    url: string;
    /** Its headers in lower case, without cookies and authentication. */
    headers: Record<string, string>;
    /** Its body, decompressed. */
    body: string;
    /** `base64` if the body is not UTF-8 text. */
    encoding?: "utf8" | "base64" | null;
  }

  /** A reminder that has been set. */
  interface Scheduled {
    /** What `remind_cancel` takes. */
    id: string;
    /** When it falls due, in UTC. */
    fireAt: string;
  }

  /** A notification on its way. */
  interface Sent {
    /** Always true: one that cannot be sent is a failure. */
    sent: boolean;
  }

  /** What is at a path. */
  interface Stat {
    /** Whether anything is. */
    exists: boolean;
    /** Whether it is a folder. */
    isDir: boolean;
    /** Its length in bytes if it is a file, and otherwise 0. */
    size: number;
    /** With `details`: when it last changed, in milliseconds since 1970. */
    mtime?: number | null;
    /** With `details`: its permission bits, such as 420 for 0o644. */
    mode?: number | null;
    /** With `details`: whether it is a symlink, in which case the rest is about what it points at. */
    isLink?: boolean | null;
  }

  /** A wake that has been set. */
  interface Woken {
    /** The delay that it has. */
    wakeInSeconds: number;
  }

  /** What was written. */
  interface Written {
    /** The path that changed. */
    path: string;
    /** How many bytes went into it. */
    bytesWritten: number;
  }

  /** Every base tool, by name. */
  interface Tools {
    /** Read a file, at most 1 MiB in one call. */
    file_read: { args: FileReadArgs; result: string };
    /** List a folder, sorted by name. */
    file_list: { args: FileListArgs; result: Json<Array<Entry>> };
    /** Tell whether a path exists, whether it is a folder, and its size. */
    file_stat: { args: FileStatArgs; result: Json<Stat> };
    /** Find files by a glob, and give their paths from the root, sorted. */
    file_search: { args: FileSearchArgs; result: Json<Array<string>> };
    /** Replace a file atomically, or append to it. */
    file_write: { args: FileWriteArgs; result: Json<Written> };
    /** Make a folder, unless it exists. */
    file_mkdir: { args: FileMkdirArgs; result: Json<Made> };
    /** Copy a file of any size. */
    file_copy: { args: FileCopyArgs; result: Json<Copied> };
    /** Remove a file or an empty folder. */
    file_remove: { args: FileRemoveArgs; result: Json<Removed> };
    /** Move or rename a file or a folder. */
    file_move: { args: FileMoveArgs; result: Json<Moved> };
    /** Fetch a URL with GET or HEAD, following redirects. */
    http_read: { args: HttpReadArgs; result: Json<Response> };
    /** Send a POST, PUT, PATCH or DELETE request, following redirects. */
    http_write: { args: HttpWriteArgs; result: Json<Response> };
    /** Look up a host's DNS records. */
    dns_resolve: { args: DnsResolveArgs; result: Json<Resolved> };
    /** Send one ICMP echo to a host, and time the answer. */
    ping: { args: PingArgs; result: Json<Pong> };
    /** Show the user a notification. */
    notify: { args: NotifyArgs; result: Json<Sent> };
    /** Set a reminder, which outlives this run. */
    remind: { args: RemindArgs; result: Json<Scheduled> };
    /** List all of the user's waiting reminders, soonest first. */
    remind_list: { args: Record<string, never>; result: Json<Array<Reminder>> };
    /** Cancel any of the user's reminders. */
    remind_cancel: { args: RemindCancelArgs; result: Json<Cancelled> };
    /** Tell the current time and the user's time zone. */
    time_now: { args: Record<string, never>; result: Json<Now> };
    /** Read a memory note. */
    memory_read: { args: MemoryReadArgs; result: string };
    /** Replace a memory note, which later runs can read. */
    memory_write: { args: MemoryWriteArgs; result: Json<Written> };
    /** Read a file of an installed skill, at most 1 MiB in one call. */
    skill_read: { args: SkillReadArgs; result: string };
    /** Resume this chat after a delay, to check on something or go on with it; only in a chat. */
    wake: { args: WakeArgs; result: Json<Woken> };
    /** Search knowledge/ by meaning, best first; the query and the passages go to your embeddings server. */
    knowledge_search: { args: KnowledgeSearchArgs; result: Json<Array<Passage>> };
    /** Tell who the user is; only in an application that supplies a recogniser. */
    whoami: { args: Record<string, never>; result: Json<Identity> };
  }

  /** A string that holds the JSON of a `T`, which `JSON.parse` gives back with its type. */
  type Json<T> = string & { readonly __json: T };

  /**
   * Calls a tool and returns its result as text.
   *
   * @throws {ToolError} if the tool fails or is denied
   */
  type Call = <Name extends keyof Tools>(
    tool: Name,
    ...args: {} extends Tools[Name]["args"] ? [args?: Tools[Name]["args"]] : [args: Tools[Name]["args"]]
  ) => Tools[Name]["result"];

  /** The same, as a promise. Such calls overlap. */
  type CallAsync = <Name extends keyof Tools>(
    tool: Name,
    ...args: {} extends Tools[Name]["args"] ? [args?: Tools[Name]["args"]] : [args: Tools[Name]["args"]]
  ) => Promise<Tools[Name]["result"]>;
}

interface JSON {
  // A parameter of a literal type makes this overload be tried before those of the standard library.
  parse<T>(text: Nocturn.Json<T>, reviver?: null): T;
}
