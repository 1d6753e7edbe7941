// Talks to the server. The token is kept in localStorage, which, unlike a cookie, no other port can see.

const KEY = "nocturn-token";

/** Longer than any stream lasts, so that only a connection which has died in silence runs into it. */
const PATIENCE_MS = 35_000;

/** The server does not take this token. */
export class Refused extends Error {}

/** No reply came, so the request may or may not have been carried out. */
export class Unreachable extends Error {}

/** Stands in where the browser's settings forbid storage. */
let unstored = "";

export function token() {
  try {
    return localStorage.getItem(KEY) ?? unstored;
  } catch {
    return unstored;
  }
}

/** @param {string} value empty to forget it */
export function keepToken(value) {
  try {
    if (value) localStorage.setItem(KEY, value);
    else localStorage.removeItem(KEY);
  } catch {
    unstored = value;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, signal?: AbortSignal, bearer?: string }} options
 */
export async function request(method, path, { body, signal, bearer = token() } = {}) {
  const response = await fetch(`api/${path}`, {
    method,
    // Encoded, a mistyped token is refused by the server like any other, rather than by `fetch`.
    headers: { authorization: `Bearer ${encodeURIComponent(bearer)}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]),
  }).catch(() => {
    throw new Unreachable("the server cannot be reached");
  });
  if (response.ok) return response;
  const { error = `the server answered with status ${response.status}` } = await response.json().catch(() => ({}));
  throw response.status === 401 || response.status === 403 ? new Refused(error) : new Error(error);
}

/**
 * Hands over each event of a stream until it ends. `EventSource` would do this, but cannot send a header.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(event: any) => void} onEvent
 */
export async function follow(path, signal, onEvent) {
  const { body } = await request("GET", path, { signal });
  if (!body) throw new Error("the server sent no stream");
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) onEvent(JSON.parse(line.slice("data:".length)));
    }
  }
}

/**
 * A function that fetches something afresh and shows it. A call replaces the one before it, unless it is only a poll:
 * polls that did so would never let a slow server finish.
 * @param {() => string} path
 * @param {(content: any) => void} show
 * @param {(error: unknown) => void} showError
 */
export function refresher(path, show, showError) {
  /** @type {AbortController | undefined} */
  let underWay;
  return async ({ isPoll = false } = {}) => {
    if (isPoll && underWay) return;
    underWay?.abort();
    underWay = new AbortController();
    const { signal } = underWay;
    try {
      const content = await (await request("GET", path(), { signal })).json();
      if (!signal.aborted) show(content);
    } catch (error) {
      if (!signal.aborted) showError(error);
    }
    if (!signal.aborted) underWay = undefined;
  };
}
