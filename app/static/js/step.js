// One step on the page: its requests, its verdict and its score. Its kind's script adds the rest.

import { call, NotTheSameLearner, Refusal } from "./api.js";
import { el, fill, MOD, rendered, sentence } from "./dom.js";
import { gettext, ngettext } from "./messages.js";
import { hideSignedOut, showSignedOut } from "./notices.js";

const SIGNS = { passed: "✓", failed: "✕", neutral: "i" };
const SLOW_MS = 250;

export class Step {
  /** Whether Ctrl+Enter goes on to the next step. */
  leadsOn = false;
  /** What the kind's `start` returns: any of check, run, focus, showSolution and beforeLeaving. */
  kind = {};
  lastScore = 0;
  #pending = null;
  #edits = 0;
  #checkedEdits = 0;

  constructor(element, onProgress) {
    this.element = element;
    this.state = JSON.parse(element.dataset.state);
    this.onProgress = () => onProgress(this);
    this.#showStanding();
  }

  get passed() {
    return this.state.has_passed;
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  /** The answer has changed, so the last verdict no longer speaks for it. */
  edited() {
    this.#edits += 1;
    this.setLeadsOn(false);
  }

  setLeadsOn(leadsOn) {
    if (leadsOn === this.leadsOn) return;
    this.leadsOn = leadsOn;
    this.find("[data-leads-on]")?.toggleAttribute("hidden", !leadsOn);
    this.onProgress();
  }

  /** Whether checking again would only use up one of a limited number of attempts. */
  spareAttempts() {
    if (this.state.attempts_left === null) return false;
    if (!this.#edits) this.lastScore = this.state.best_score;
    return this.state.attempts_left === 0 || this.#edits === this.#checkedEdits;
  }

  /** Resolves to the reply, or to null if it failed or a newer request has taken its place. */
  async request(action, body, waiting) {
    this.#pending?.abort();
    const pending = new AbortController();
    this.#pending = pending;
    const showWaiting = (text) => {
      if (pending.signal.aborted) return;
      this.element.classList.add("waiting");
      this.say("neutral", "", text);
    };
    const slow = setTimeout(showWaiting, SLOW_MS, waiting);
    const onWait = () => {
      clearTimeout(slow);
      showWaiting(gettext("Waiting for the server. This goes ahead by itself."));
    };
    try {
      const reply = await call("POST", `${this.state.api}/${action}`, body, { signal: pending.signal, onWait });
      hideSignedOut();
      return pending.signal.aborted ? null : reply;
    } catch (error) {
      if (!pending.signal.aborted) this.explain(error);
      return null;
    } finally {
      clearTimeout(slow);
      if (pending === this.#pending) this.element.classList.remove("waiting");
    }
  }

  explain(error) {
    if (error instanceof NotTheSameLearner) {
      showSignedOut();
      this.say("neutral", "", gettext("This could not be sent. See the notice at the top of the page."));
    } else if (error instanceof Refusal) {
      this.say("neutral", "", error.message);
    } else {
      throw error;
    }
  }

  async check(body) {
    if (this.state.attempts_left !== null && this.element.classList.contains("checking")) return null;
    const edits = this.#edits;
    const request_id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.element.classList.add("checking");
    const reply = await this.request("check", { ...body, request_id }, gettext("Checking…"));
    this.element.classList.remove("checking");
    if (!reply) return null;
    if (reply.broken) {
      this.say("neutral", "", reply.feedback);
      return null;
    }
    this.#checkedEdits = edits;
    this.record(reply);
    this.#showVerdict(reply);
    this.setLeadsOn(reply.passed && edits === this.#edits);
    return reply;
  }

  record({ score, best_score, has_passed, attempts_left }) {
    this.lastScore = score;
    Object.assign(this.state, { best_score, has_passed, attempts_left });
    this.#showStanding();
    this.onProgress();
  }

  /** `tone` is passed, failed or neutral. A sign and a word carry it too, never the colour alone. */
  say(tone, title, text, ...more) {
    this.announce("");
    const words = el("div", el("p", title && el("strong", title), " ", sentence(text)), more);
    const sign = el("span.sign", { "aria-hidden": "true" }, SIGNS[tone]);
    fill(this.find("[data-verdict]"), el(`div.verdict.${tone}`, sign, words));
  }

  /** Clears the verdict, leaving a word for screen readers only. */
  announce(text) {
    this.find("[data-explanation]").hidden = true;
    fill(this.find("[data-verdict]"), el("p.unseen", text));
  }

  #showVerdict({ passed, score, feedback, attempts_left, explanation_html, solution_open, notices }) {
    const goesOn = gettext("`%(modifier)s+Enter` goes on.", { modifier: MOD });
    const onward = el("p.aside", { "data-leads-on": "" }, sentence(goesOn, "kbd"));
    const left = attempts_left !== null && el("p.aside", ngettext("%(count)s attempt left.", "%(count)s attempts left.", attempts_left));
    const overdue = notices.length > 0 && el("p.aside", notices.join(" "));
    if (passed) this.say("passed", gettext("Passed."), feedback, overdue, matchMedia("(pointer: fine)").matches && onward);
    else this.say("failed", score ? gettext("Partly right.") : gettext("Not yet."), feedback, overdue, left);

    const explanation = this.find("[data-explanation]");
    explanation.hidden = !explanation_html;
    if (explanation_html) fill(explanation, el("h3", gettext("Why")), rendered(explanation_html));
    if (solution_open) {
      this.find("[data-solution]")?.removeAttribute("hidden");
      this.find("[data-solution-locked]")?.remove();
    }
  }

  #showStanding() {
    const { best_score, attempts_left, points } = this.state;
    const done = points ? gettext("✓ Passed") : gettext("✓ Done");
    const best = this.passed ? done : best_score > 0 && gettext("Best %(percent)s%%", { percent: Math.round(100 * best_score) });
    const left = !this.passed && attempts_left !== null && ngettext("%(count)s attempt left", "%(count)s attempts left", attempts_left);
    this.find("[data-best]").textContent = [best, left].filter(Boolean).join(" · ");
    this.find("[data-best]").classList.toggle("passed", this.passed);
  }
}
