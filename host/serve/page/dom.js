// Builds the page's parts. Strings only ever become text nodes, so nothing that a guest wrote can be markup.

/** The blocks of the scripts that are written from right to left. */
const RTL = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;

/** Words of those scripts, with the spaces between them. */
const RTL_RUN = new RegExp(`(${RTL}(?: *${RTL}|\\p{M})*)`, "u");

/** What the server's messages put in backticks. Those inside a word are a part of somebody's file name. */
const QUOTED = /(?<=^|[ (])`([^`]+)`(?=$|[ ).,:;])/;

/**
 * Text whose right-to-left runs are each isolated. Otherwise they draw the slashes, dots and digits beside them into
 * their own order, and two different paths can look the same.
 * @param {Node | string} child
 * @returns {(Node | string)[]}
 */
function isolated(child) {
  if (typeof child !== "string") return [child];
  return child.split(RTL_RUN).map((text, index) => {
    if (index % 2 === 0) return text;
    return Object.assign(document.createElement("bdi"), { dir: "rtl", textContent: text });
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flatMap(isolated)) element.append(child);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * A name, path or pattern, kept from running into the words around it.
 * @param {string} text
 */
export function literal(text) {
  return make("code", "", text);
}

/**
 * A moment on the reader's own clock, with its date unless that is today.
 * @param {string} timestamp
 */
export function moment(timestamp) {
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  const style = isToday ? {} : /** @type {const} */ ({ dateStyle: "medium" });
  const element = make("time", "", date.toLocaleString([], { ...style, timeStyle: isToday ? "medium" : "short" }));
  element.dateTime = timestamp;
  return element;
}

/**
 * A line of small facts, without those that are missing.
 * @param {((Node | string)[] | false | "" | null | undefined)[]} all
 */
export function facts(...all) {
  return make("p", "facts", ...all.flatMap((parts) => (parts ? [make("span", "", ...parts), " "] : [])));
}

/**
 * An error's message as a sentence, with its commands and flags set as code.
 * @param {unknown} error
 */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  // A first word that is a tool's name or a path keeps its case.
  const text = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return `${text}.`.split(QUOTED).map((part, index) => (index % 2 ? literal(part) : part));
}

/**
 * Sets the text of `#id`, unless it is the same, since that would clear a selection in it.
 * @param {string} id
 * @param {(Node | string)[]} parts
 */
export function showText(id, ...parts) {
  const text = make("span", "", ...parts);
  if (byId(id).textContent !== text.textContent) byId(id).replaceChildren(...text.childNodes);
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Brings the list `#id` up to date. A row that stays is not touched, so it keeps its focus, its selection and what
 * was unfolded.
 * @template Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item) => Element} rowFor
 * @param {(item: Item) => string} keyOf
 */
export function showList(id, items, rowFor, keyOf = datedKey) {
  const list = byId(id);
  const old = Map.groupBy([...list.children], (row) => keys.get(row));
  const rows = items.map((item) => {
    const key = keyOf(item);
    const row = old.get(key)?.shift() ?? rowFor(item);
    keys.set(row, key);
    return row;
  });
  for (const row of [...old.values()].flat()) {
    // Never to the next row's button, where a repeated key would press it.
    if (row.contains(document.activeElement)) byId(`${id}-title`).focus({ preventScroll: true });
    row.remove();
  }
  let next = list.firstElementChild;
  for (const row of rows) {
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
}

/**
 * All of an item, and the day, because a `moment` of today gains its date at midnight.
 * @param {unknown} item
 */
function datedKey(item) {
  return JSON.stringify([item, new Date().toDateString()]);
}
