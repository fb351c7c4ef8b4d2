// What the quiz kinds share.

import { el, fill } from "./dom.js";
import { gettext } from "./messages.js";
import { isSame, recall, remember } from "./unchecked.js";

/**
 * `read` gives the answer, or null while there is none; `write` puts one back; `mark` gets each verdict.
 * Returns what a kind's `start` must.
 */
export function startQuiz(step, { read, write, mark, showAnswer }) {
  const form = step.find(".quiz");
  const unanswered = read();
  const opening = recall(step, step.state.last_check?.answer);
  if (opening) write(opening);
  const keepAcrossReloads = () => remember(step, read(), step.state.last_check?.answer);

  async function check() {
    const answer = read();
    if (answer === null) return step.say("neutral", "", gettext("Give an answer first."));
    const reply = await step.check("answer", answer);
    if (!reply) return null;
    keepAcrossReloads();
    if (isSame(answer, read())) mark?.(reply);
    step.revealVerdict();
    return reply;
  }

  form.addEventListener("input", (event) => {
    step.edited();
    keepAcrossReloads();
    markPart(event.target.closest(".part"), undefined);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  return {
    answer: read,
    unanswered,
    check,
    focus: () => form.querySelector("input, select, textarea, button").focus(),
    showSolution: ({ solution }) => showAnswer(solution),
  };
}

export function markParts(step, { parts }) {
  for (const [index, part] of step.element.querySelectorAll(".part").entries()) markPart(part, parts[index]);
}

function markPart(part, right) {
  if (!part) return;
  part.classList.toggle("right", right === true);
  part.classList.toggle("wrong", right === false);
  const sign = el("span", { "aria-hidden": "true" }, right ? "✓" : "✕");
  fill(part.querySelector(".mark"), right !== undefined && [sign, el("span.unseen", right ? gettext("right") : gettext("wrong"))]);
}
