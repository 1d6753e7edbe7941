// Signs in, and keeps the page attached: while its stream is open, the workspace's questions come here.

import { follow, keepToken, Refused, request, token } from "./api.js";
import { byId, sentence, showText } from "./dom.js";
import { refreshGrants } from "./grants.js";
import { refreshLog } from "./log.js";
import { clearNotices, showFailure, showProgress } from "./notices.js";
import { guardMoves } from "./presses.js";
import { showQuestions } from "./questions.js";

const RETRY_MS = 2000;
const REFRESH_MS = 2000;

let session = new AbortController();
let signingIn = new AbortController();
let isLive = false;

/**
 * @param {"Live" | "Offline" | ""} state
 * @param {(Node | string)[]} reason
 */
function showLink(state, ...reason) {
  isLive = state === "Live";
  showText("link", state);
  byId("link").className = state.toLowerCase();
  // What was waiting may be gone by now, so it must not look as if it could still be answered.
  if (!isLive) showQuestions([], ...reason, " No questions arrive until it is back.");
}

/** @param {boolean} isSignedIn */
function showDesk(isSignedIn) {
  guardMoves(() => {
    byId("sign-in").hidden = isSignedIn;
    byId("desk").hidden = byId("sign-out").hidden = !isSignedIn;
  });
}

function refresh() {
  if (isLive && !document.hidden) for (const part of [refreshGrants, refreshLog]) part({ isPoll: true });
}

/** @param {(Node | string)[]} reason */
function showSignIn(...reason) {
  session.abort();
  showLink("");
  showDesk(false);
  showText("workspace");
  showText("refusal", ...reason);
}

function pause() {
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

/** @param {{ workspace: string, questions: import("./questions.js").Question[] }} news */
function showNews({ workspace, questions }) {
  showDesk(true);
  showLink("Live");
  showText("workspace", workspace);
  showQuestions(questions, "Nothing is waiting. Keep this page open, and questions appear as they are asked.");
  refresh();
}

async function attach() {
  session.abort();
  session = new AbortController();
  const { signal } = session;
  while (!signal.aborted) {
    const used = token();
    if (!used) return showSignIn();
    try {
      // The server ends each stream after a while, to learn whether anyone is still here.
      await follow("questions", signal, showNews);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refused) {
        // Another tab may have stored a good one since.
        if (token() !== used) continue;
        keepToken("");
        return showSignIn(...sentence(error));
      }
      showDesk(true);
      const isCutOff = error instanceof TypeError || error instanceof DOMException;
      showLink("Offline", ...sentence(isCutOff ? "the server cannot be reached" : error));
      await pause();
    }
  }
}

/**
 * Stores `offered` once the server has accepted it, since every tab shares what is stored.
 * @param {string} offered
 */
async function signIn(offered) {
  signingIn.abort();
  signingIn = new AbortController();
  const { signal } = signingIn;
  const progress = showProgress("Signing in…");
  showText("refusal");
  while (!signal.aborted) {
    try {
      await request("GET", "token", { bearer: offered, signal });
      keepToken(offered);
      clearNotices();
      attach();
      break;
    } catch (error) {
      if (signal.aborted) break;
      const isRefused = error instanceof Refused;
      if (!token()) showSignIn(...sentence(error));
      else if (isRefused) showFailure("The link's token was not used. ", ...sentence(error));
      if (isRefused) break;
      await pause();
    }
  }
  progress.remove();
}

function linkedToken() {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

/** Takes the token from a link, and out of the address bar. */
function takeLink() {
  const linked = linkedToken();
  if (!linked) return;
  history.replaceState(null, "", location.pathname);
  signIn(linked);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (byId("token"));
  signIn(field.value.trim());
  field.value = "";
});
byId("sign-out").addEventListener("click", () => {
  signingIn.abort();
  keepToken("");
  clearNotices();
  showSignIn();
});
// Another tab has signed in or out.
addEventListener("storage", () => {
  if (token()) attach();
  else if (byId("sign-in").hidden) showSignIn("You signed out in another tab, or the token has been renewed.");
});
addEventListener("hashchange", takeLink);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
// With a link, the form would show only until its token is accepted.
if (token() || !linkedToken()) attach();
takeLink();
