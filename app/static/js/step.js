// One step on the page: its requests and its score. Its kind's script adds the rest.

import { call, NotTheSameLearner, Refusal } from "./api.js";
import { el, fill, sentence } from "./dom.js";
import { gettext } from "./messages.js";
import { hideSignedOut, showSignedOut, signedOutAdvice, waitingForServer } from "./notices.js";
import { followPlace } from "./queue.js";
import { isSame } from "./unchecked.js";
import { showStanding, showVerdict, verdictBox, withdrawPass } from "./verdict.js";

const SLOW_MS = 250;

export class Step {
  /** The steps on this page, by their ids. */
  static onPage = new Map();
  /** Whether Ctrl+Enter goes on to the next step. */
  leadsOn = false;
  /** What the kind's `start` returns: any of answer, unanswered, check, run, focus, showSolution and beforeLeaving. */
  kind = {};
  /** Of the last check since the page was opened. */
  lastScore = null;
  /** The newest request, which alone may say that it is waiting. */
  #newest = null;
  #running = null;
  #checks = new Set();
  #newestCheck = null;
  #mayScroll = true;

  constructor(element, onProgress) {
    this.element = element;
    this.state = JSON.parse(element.dataset.state);
    this.apis = [this.state.api, ...this.state.former_apis];
    this.onProgress = () => onProgress(this);
    Step.onPage.set(element.id.replace("step-", ""), this);
    showStanding(this);
    // Leaving would drop a check that the server has not taken yet.
    addEventListener("beforeunload", (event) => [...this.#checks].some((check) => check.isHeldUp) && event.preventDefault());
  }

  get passed() {
    return this.state.has_passed;
  }

  /** What Reset brings. In a lab, the step that this one continues may have changed since the page was made. */
  get starter() {
    const steps = Step.onPage;
    for (let earlier = steps.get(this.state.continues); earlier; earlier = steps.get(earlier.state.continues)) {
      const code = earlier.kind.answer();
      if (code && code !== earlier.state.starter) return code;
    }
    return this.state.starter;
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  /** The answer has changed, so the last verdict no longer speaks for it. */
  edited() {
    withdrawPass(this);
    this.setLeadsOn(false);
  }

  setLeadsOn(leadsOn) {
    if (leadsOn === this.leadsOn) return;
    this.leadsOn = leadsOn;
    this.onProgress();
  }

  /** Runs or traces. Resolves to the reply, or to null if it failed or a newer request has taken its place. */
  async run(action, body, waiting) {
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const reply = await this.#send({ action, body, waiting, signal });
    return signal.aborted ? null : reply;
  }

  /**
   * Resolves to the reply, or to null if it failed or a newer check has taken its place.
   * Where attempts are limited, the learner sees each verdict before the next is spent.
   * A check is never called off, because it may hold the receipt for an answer that came in time.
   */
  check(field, answer) {
    this.#running?.abort();
    const underWay = this.#checks.has(this.#newestCheck) && this.#newestCheck;
    if (underWay && isSame(underWay.answer, answer)) {
      this.#newest = underWay;
      this.#showWaiting(underWay);
      return underWay.done;
    }
    if (underWay && this.state.attempts_left !== null) {
      this.say("neutral", "", gettext("Your earlier answer is still being checked. Wait for its verdict, then check this one."));
      return null;
    }
    const body = { [field]: answer, request_id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    const check = { action: "check", body, answer, waiting: gettext("Checking…") };
    this.#newestCheck = check;
    this.#checks.add(check);
    check.done = this.#send(check).then((reply) => {
      this.#checks.delete(check);
      return reply && this.#takeVerdict(check, reply);
    });
    return check.done;
  }

  /** For "Check all", which spends no limited attempt on an unchanged answer. False if the check could not be made. */
  async checkAmongOthers() {
    const { attempts_left, last_check } = this.state;
    const answer = this.kind.answer();
    const isUnchanged = isSame(answer, last_check?.answer) || isSame(answer, this.kind.unanswered);
    if (attempts_left === 0 || (attempts_left !== null && isUnchanged)) {
      this.lastScore = last_check?.score ?? 0;
      return true;
    }
    this.#mayScroll = false;
    const reply = await this.kind.check();
    this.#mayScroll = true;
    return Boolean(reply) || answer === null;
  }

  record({ score, best_score, has_passed, attempts_left }) {
    this.lastScore = score;
    Object.assign(this.state, { best_score, has_passed, attempts_left });
    showStanding(this);
    this.onProgress();
  }

  /** Why a request failed, in words for the learner. */
  reasonFor(error) {
    if (error instanceof Refusal) return sentence(error.message);
    if (!(error instanceof NotTheSameLearner)) throw error;
    showSignedOut();
    return signedOutAdvice();
  }

  explain(error) {
    this.say("neutral", "", this.reasonFor(error));
  }

  say(tone, title, text, ...more) {
    this.announce("");
    fill(this.find("[data-verdict]"), verdictBox(tone, title, text, ...more));
    this.revealVerdict();
  }

  /** Clears the verdict, leaving a word for screen readers only. */
  announce(text) {
    this.find("[data-explanation]").hidden = true;
    fill(this.find("[data-verdict]"), el("p.unseen", text));
  }

  /** A learner who has scrolled on to another step is not called back. */
  revealVerdict() {
    const { top, bottom } = this.element.getBoundingClientRect();
    if (this.#mayScroll && bottom > 0 && top < innerHeight) this.find("[data-verdict]").scrollIntoView({ block: "nearest" });
  }

  async #send(request) {
    const { action, body, signal } = request;
    this.#newest = request;
    const slow = setTimeout(() => this.#showWaiting(request), SLOW_MS);
    const stopFollowing = followPlace((place) => {
      if (place === request.place) return;
      request.place = place;
      this.#showWaiting(request);
    });
    const onWait = () => {
      if (request.isHeldUp) return;
      clearTimeout(slow);
      request.isHeldUp = true;
      this.#showWaiting(request);
    };
    try {
      const reply = await call("POST", `${this.state.api}/${action}`, body, { signal, onWait });
      hideSignedOut();
      return reply;
    } catch (error) {
      if (!signal?.aborted && (request === this.#newest || request === this.#newestCheck)) this.explain(error);
      return null;
    } finally {
      clearTimeout(slow);
      stopFollowing();
      if (request === this.#newest) this.element.classList.remove("waiting");
    }
  }

  #showWaiting(request) {
    if (request !== this.#newest) return;
    this.element.classList.add("waiting");
    if (request.place) this.say("neutral", "", `${request.waiting} ${request.place}`);
    else this.say("neutral", "", request.isHeldUp ? waitingForServer() : request.waiting);
  }

  #takeVerdict(check, reply) {
    if (check !== this.#newestCheck) {
      if (reply.best_score > this.state.best_score) this.record({ ...reply, score: this.lastScore });
      return null;
    }
    if (reply.broken) {
      this.say("neutral", "", reply.feedback);
      return null;
    }
    this.state.last_check = { answer: check.answer, score: reply.score };
    this.record(reply);
    showVerdict(this, reply);
    if (isSame(check.answer, this.kind.answer())) this.setLeadsOn(reply.passed);
    else this.edited();
    return reply;
  }
}
