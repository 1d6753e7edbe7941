// The end of the audit log, newest first.

import { refresher } from "./api.js";
import { byId, literal, make, moment, sentence, showList, showText } from "./dom.js";
import { guardMoves } from "./presses.js";

/**
 * @typedef {object} Entry
 * @property {string} time
 * @property {string} caller
 * @property {string} tool
 * @property {string} [kind]
 * @property {string} [target]
 * @property {string} [root]
 * @property {"allow" | "deny"} [ruling]
 * @property {string} [by]
 * @property {string} [outcome]
 * @property {string} [why]
 * @property {string} [path]
 * @property {string} [to]
 * @property {string} [method]
 * @property {string} [url]
 * @property {boolean} [preview]
 */

export const refreshLog = refresher(
  () => `log?show=${byId("show").querySelector(":checked")?.getAttribute("value")}`,
  (/** @type {{ entries: Entry[], damaged: number }} */ { entries, damaged }) => {
    const extent = entries.length ? "These are the latest lines." : "There are no recent lines of this kind.";
    const damage = damaged ? ` Lines that could not be read: ${damaged}.` : "";
    show(entries, `${extent}${damage} `, literal("nocturn log"), " shows all that are kept.");
  },
  (error) => show([], ...sentence(error)),
);

byId("show").addEventListener("change", () => refreshLog());

/**
 * @param {Entry[]} entries
 * @param {(Node | string)[]} note
 */
function show(entries, ...note) {
  // A log that gets shorter can scroll the page.
  guardMoves(() => {
    showList("log", entries, rowFor);
    showText("log-note", ...note);
  });
}

/** @param {Entry} entry */
function rowFor({ time, caller, tool, kind, target, root, ruling, by, outcome, why, path, to, method, url, preview }) {
  const under = root ? [" ", make("small", "", "under ", literal(root))] : [];
  const request = url && `${method} ${url}`;
  const what = ruling
    ? `${kind}:${request ?? target}`
    : [tool, request ?? path, to && `to ${to}`].filter(Boolean).join(" ");
  return make(
    "li",
    "entry",
    make("span", `badge ${ruling ?? ""}`, ruling ?? outcome ?? ""),
    make("span", "what", literal(what), ...under),
    make("span", "who", literal(caller), ...(ruling ? [" with ", literal(tool)] : [])),
    make("span", "by", by ?? why ?? (preview ? "preview" : "")),
    moment(time),
  );
}
