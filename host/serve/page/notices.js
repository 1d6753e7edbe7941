// Says how things are going, over the foot of the page, so that nothing moves that could be about to be pressed.

import { byId, make } from "./dom.js";
import { settleAll } from "./presses.js";

const NOTICE_MS = 5000;

/**
 * Says that something is on its way, until the element that it returns is removed.
 * @param {string} text
 */
export function showProgress(text) {
  return byId("notice").appendChild(make("p", "", text));
}

/**
 * Says for a moment that something went well.
 * @param {(Node | string)[]} parts
 */
export function showSuccess(...parts) {
  byId("notice").querySelector(".success")?.remove();
  const notice = byId("notice").appendChild(make("p", "success", ...parts));
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/**
 * Says that something went wrong, until that is dismissed.
 * @param {(Node | string)[]} parts
 */
export function showFailure(...parts) {
  byId("notice").querySelector(".success")?.remove();
  const button = make("button", "quiet", "Dismiss");
  const notice = byId("notice").appendChild(make("p", "failure", make("span", "", ...parts), " ", button));
  button.addEventListener("click", () => {
    notice.remove();
    settleAll();
  });
}

export function clearNotices() {
  byId("notice").replaceChildren();
}
