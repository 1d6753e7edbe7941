// The grants that hold, each with a way to take it back, and for a while a way to undo that.

import { refresher, request } from "./api.js";
import { facts, literal, make, moment, sentence, showList, showText } from "./dom.js";
import { showFailure, showProgress, showSuccess } from "./notices.js";
import { guardMoves, onPress } from "./presses.js";

/**
 * @typedef {object} Grant
 * @property {string} id
 * @property {string} caller
 * @property {string} pattern
 * @property {string | null} root
 * @property {string | null} expires
 * @property {boolean} stored
 * @property {boolean} [isRevoked] set by this page, on a grant that it can still put back
 */

/** How long a revoked grant keeps its row. */
const RESTORABLE_MS = 60_000;

/** @type {Grant[]} */
let shown = [];

export const refreshGrants = refresher(
  () => "grants",
  (/** @type {Grant[]} */ held) => show(withRevoked(held)),
  (error) => show(withRevoked([]), sentence(error)),
);

/**
 * `held`, with the revoked grants in the places that they had, so that no row moves up after a press.
 * @param {Grant[]} held
 */
function withRevoked(held) {
  const grants = [...held];
  for (const [place, grant] of shown.entries()) {
    if (grant.isRevoked && !held.some(({ id }) => id === grant.id)) grants.splice(place, 0, grant);
  }
  return grants;
}

/**
 * @param {Grant[]} grants
 * @param {(Node | string)[]} [problem]
 */
function show(grants, problem) {
  shown = grants;
  const note = grants.every(({ isRevoked }) => isRevoked) ? ["There are no grants."] : [];
  guardMoves(() => {
    showList("grants", grants, rowFor);
    showText("grants-note", ...(problem ?? note));
  });
}

/** @param {Grant} grant */
function nameOf({ pattern, caller, root }) {
  return [literal(pattern), " for ", literal(caller), ...(root ? [" under ", literal(root)] : [])];
}

/** @param {Grant} grant */
async function revoke(grant) {
  const progress = showProgress("Revoking…");
  try {
    await request("DELETE", `grants/${grant.id}`);
    const revoked = { ...grant, isRevoked: true };
    const isListed = shown.some(({ id }) => id === grant.id);
    show(isListed ? shown.map((other) => (other.id === grant.id ? revoked : other)) : [revoked, ...shown]);
    setTimeout(() => show(shown.filter((other) => other !== revoked)), RESTORABLE_MS);
    showSuccess("Revoked ", ...nameOf(grant), ".");
  } catch (error) {
    showFailure("Could not revoke ", ...nameOf(grant), ". ", ...sentence(error));
  }
  progress.remove();
  await refreshGrants();
}

/** @param {Grant} grant */
async function restore(grant) {
  const progress = showProgress("Putting it back…");
  try {
    await request("POST", `grants/${grant.id}/restore`);
    showSuccess("Put back ", ...nameOf(grant), ".");
  } catch (error) {
    showFailure("Could not put back ", ...nameOf(grant), ". ", ...sentence(error));
  }
  progress.remove();
  await refreshGrants();
}

/** @param {Grant} grant */
function rowFor(grant) {
  const { caller, pattern, root, expires, stored, isRevoked } = grant;
  const label = isRevoked ? "Put back" : "Revoke";
  const button = make("button", isRevoked ? "quiet" : "quiet danger", label);
  button.ariaLabel = `${label} ${pattern} for ${caller}`;
  onPress(button, () => (isRevoked ? restore(grant) : revoke(grant)));
  const until = expires ? ["until ", moment(expires)] : !stored && ["until this server stops"];
  const about = facts([literal(caller)], root && ["under ", literal(root)], isRevoked ? ["revoked"] : until);
  const name = isRevoked ? make("s", "", literal(pattern)) : literal(pattern);
  return make("li", "grant guarded", make("div", "", name, about), button);
}
