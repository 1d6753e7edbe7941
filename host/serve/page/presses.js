// Keeps a press from landing on something that it was not meant for. A part is a card or a row with the class `guarded`.

/** How long a part that has just appeared or moved ignores presses, which were meant for what was there before. */
const SETTLE_MS = 800;

/**
 * The timers of the parts that are settling.
 * @type {WeakMap<Element, number>}
 */
const settling = new WeakMap();

/** @param {Element} part */
function updateButtons(part) {
  const isDisabled = settling.has(part) || part.ariaBusy === "true";
  for (const button of part.querySelectorAll("button")) button.ariaDisabled = String(isDisabled);
}

/** @param {Element} part */
function settle(part) {
  clearTimeout(settling.get(part));
  const timer = setTimeout(() => {
    settling.delete(part);
    updateButtons(part);
  }, SETTLE_MS);
  settling.set(part, timer);
  updateButtons(part);
}

/** For when any part may have been uncovered. */
export function settleAll() {
  for (const part of document.querySelectorAll(".guarded")) settle(part);
}

/** How far down the screen each part has its first button. */
function positions() {
  const parts = [...document.querySelectorAll(".guarded")];
  return new Map(parts.map((part) => [part, part.querySelector("button")?.getBoundingClientRect().top ?? 0]));
}

/**
 * Makes a change to the page, and guards every part that it brings or moves, in whichever list.
 * @param {() => void} change
 */
export function guardMoves(change) {
  const before = positions();
  change();
  for (const [part, top] of positions()) {
    if (Math.abs(top - (before.get(part) ?? Infinity)) >= 1) settle(part);
  }
}

/**
 * Does `action` when `button` is pressed, unless its part is settling or is still busy with an earlier press.
 * @param {HTMLButtonElement} button
 * @param {() => Promise<void>} action
 */
export function onPress(button, action) {
  button.addEventListener("click", async () => {
    const part = button.closest(".guarded");
    if (!part || button.ariaDisabled === "true") return;
    part.ariaBusy = "true";
    settle(part);
    await action();
    part.ariaBusy = "false";
    updateButtons(part);
  });
}
