// What a step tells the learner: its verdict, its explanation and its best score.

import { el, fill, MOD, rendered, sentence } from "./dom.js";
import { gettext, ngettext } from "./messages.js";

const SIGNS = { passed: "✓", failed: "✕", neutral: "i" };

/** `tone` is passed, failed or neutral. A sign and a word carry it too, never the colour alone. */
export function verdictBox(tone, title, text, ...more) {
  const words = el("div", el("p", title && el("strong", title), " ", typeof text === "string" ? sentence(text) : text), more);
  return el(`div.verdict.${tone}`, el("span.sign", { "aria-hidden": "true" }, SIGNS[tone]), words);
}

export function showVerdict(step, { passed, score, feedback, attempts_left, explanation_html, solution_open, notices }) {
  const goesOn = gettext("`%(modifier)s+Enter` goes on.", { modifier: MOD });
  const onward = el("p.aside", sentence(goesOn, "kbd"));
  const left = attempts_left !== null && el("p.aside", ngettext("%(count)s attempt left.", "%(count)s attempts left.", attempts_left));
  const overdue = notices.length > 0 && el("p.aside", notices.join(" "));
  if (passed) step.say("passed", gettext("Passed."), feedback, overdue, matchMedia("(pointer: fine)").matches && onward);
  else step.say("failed", score ? gettext("Partly right.") : gettext("Not yet."), feedback, overdue, left);

  const explanation = step.find("[data-explanation]");
  explanation.hidden = !explanation_html;
  if (explanation_html) fill(explanation, el("h3", gettext("Why")), rendered(explanation_html));
  if (solution_open) {
    step.find("[data-solution]")?.removeAttribute("hidden");
    step.find("[data-solution-locked]")?.remove();
  }
}

/** A failure stays in view while the learner mends it. A pass must not seem to speak for a changed answer. */
export function withdrawPass(step) {
  const text = gettext("Your earlier answer passed. This one has not been checked.");
  step.find("[data-verdict] > .passed")?.replaceWith(verdictBox("neutral", "", text));
}

export function showStanding(step) {
  const { best_score, attempts_left, points } = step.state;
  const done = points ? gettext("✓ Passed") : gettext("✓ Done");
  const best = step.passed ? done : best_score > 0 && gettext("Best %(percent)s%%", { percent: Math.round(100 * best_score) });
  const left = !step.passed && attempts_left !== null && ngettext("%(count)s attempt left", "%(count)s attempts left", attempts_left);
  step.find("[data-best]").textContent = [best, left].filter(Boolean).join(" · ");
  step.find("[data-best]").classList.toggle("passed", step.passed);
}
