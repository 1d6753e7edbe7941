// The questions that are waiting, oldest first.

import { request, Unreachable } from "./api.js";
import { diffOf } from "./diff.js";
import { byId, facts, literal, make, moment, sentence, showList, showText } from "./dom.js";
import { showFailure, showProgress, showSuccess } from "./notices.js";
import { guardMoves, onPress, settleAll } from "./presses.js";

/**
 * @typedef {"deny" | "once" | `${"path-" | "" | "wider-"}${"process" | "always"}`} Choice
 * @typedef {{ choice: Choice, pattern: string | null }} Offer
 * @typedef {object} Question
 * @property {string} id
 * @property {number} process
 * @property {string} since
 * @property {string} caller
 * @property {string} tool
 * @property {string} verb
 * @property {string} target
 * @property {string[]} arguments
 * @property {string | null} root
 * @property {string} [details] the diff of a previewed change
 * @property {Offer[]} offers
 */

/** The status of an answer that reached a run which has not said what came of it. */
const UNCONFIRMED = 202;

/** @type {Set<Element>} */
const outOfSight = new Set();

/** Shows the count in the header while a card is out of sight. What the header covers is out of sight too. */
const sight = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting || !target.isConnected) outOfSight.delete(target);
      else outOfSight.add(target);
    }
    byId("waiting").hidden = outOfSight.size === 0;
  },
  { rootMargin: "-120px 0px -40px" },
);

byId("waiting").addEventListener("click", () => {
  [...byId("questions").children].find((card) => outOfSight.has(card))?.scrollIntoView();
  byId("questions-title").focus({ preventScroll: true });
  settleAll();
});

/**
 * @param {Question[]} questions
 * @param {(Node | string)[]} whenNone
 */
export function showQuestions(questions, ...whenNone) {
  guardMoves(() => {
    showList("questions", questions, cardFor, ({ id }) => id);
    showText("no-questions", ...(questions.length ? [] : whenNone));
  });
  document.title = questions.length ? `(${questions.length}) nocturn` : "nocturn";
  showText("waiting", `${questions.length} waiting`);
  // Observing a card anew reports where it is.
  sight.disconnect();
  outOfSight.clear();
  for (const card of byId("questions").children) sight.observe(card);
  if (!questions.length) byId("waiting").hidden = true;
}

/** @param {Question} question */
function cardFor(question) {
  const { id, caller, tool, verb, target, root, process, since, details, offers } = question;
  const title = make(
    "h3",
    "",
    make("span", "who", literal(caller), " wants ", literal(tool), " to "),
    `${verb} `,
    literal(target),
  );
  title.id = `question-${id}`;
  /** @param {boolean} remembers */
  const buttons = (remembers) =>
    offers.filter(({ pattern }) => Boolean(pattern) === remembers).map((offer) => buttonFor(question, offer));
  const group = make(
    "div",
    "",
    title,
    ...question.arguments.map((line) => make("p", "argument", literal(line))),
    facts(root && ["under ", literal(root)], [`process ${process}`], [moment(since)]),
    make("div", "choices", ...buttons(false)),
  );
  if (details === undefined) {
    const lasting = make("div", "choices lasting", ...buttons(true));
    group.append(make("details", "", make("summary", "", "Allow and remember"), lasting));
  } else {
    group.lastChild?.before(diffOf(details));
  }
  group.setAttribute("role", "group");
  group.setAttribute("aria-labelledby", title.id);
  return make("li", "panel question guarded", group);
}

/**
 * @param {Question} question
 * @param {Offer} offer
 */
function buttonFor(question, { choice, pattern }) {
  const until = choice.endsWith("always") ? "always" : `until process ${question.process} ends`;
  const label = pattern
    ? [literal(pattern), " ", make("small", "", until)]
    : [choice === "deny" ? "Deny" : "Allow once"];
  const button = make("button", choice === "once" ? "primary" : "", ...label);
  onPress(button, () => answer(question, choice));
  return button;
}

/**
 * Sends an answer, and says what came of it. The card may be gone by then, so a failure names its question.
 * @param {Question} question
 * @param {Choice} choice
 */
async function answer({ id, verb, target }, choice) {
  const progress = showProgress("Sending your answer…");
  const subject = ["Your answer to “", `${verb} `, literal(target), "”"];
  try {
    const { status } = await request("POST", `questions/${id}`, { body: { choice } });
    if (status === UNCONFIRMED) showFailure(...subject, " was sent, but the run has not said what came of it.");
    else showSuccess(choice === "deny" ? "Denied." : "Allowed.");
  } catch (error) {
    const verdict = error instanceof Unreachable ? " may not have arrived. " : " did not go as you meant. ";
    showFailure(...subject, verdict, ...sentence(error));
  }
  progress.remove();
}
