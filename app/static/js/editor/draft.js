// Saves an editor's text as the learner types, and holds on to it for as long as it cannot.

import { call, isConflict, NotTheSameLearner, Refusal } from "../api.js";
import { gettext } from "../messages.js";
import { hideSignedOut, showSignedOut } from "../notices.js";
import * as unsaved from "../unsaved.js";

const QUIET_MS = 700;
const LONGEST_WAIT_MS = 5000;
const SIGNED_OUT_RETRY_MS = 2000;

export class Draft {
  #apis;
  #saved;
  #sent;
  #revision;
  #events;
  #timer = null;
  #firstChange = 0;
  #saving = null;
  #inConflict = false;

  /** `onConflict` gets the other version. The draft then stays in the browser until `resolve`. */
  constructor({ apis, state }, events) {
    this.#apis = apis;
    this.#events = events;
    this.code = this.#saved = state.code;
    this.#revision = state.revision;
    const left = unsaved.takeOverDraft(apis);
    if (left && left.code !== state.code) {
      // If what the server has is our own last save, whose reply we missed, there is no conflict.
      if (left.sent !== state.code) this.#revision = left.revision;
      this.changed(left.code);
    } else if (left || unsaved.textsSetAside(apis).length) {
      this.#saveIn(0);
    }
    const save = () => this.save();
    unsaved.savers.add(save);
    document.addEventListener("visibilitychange", () => unsaved.savers.has(save) && save());
  }

  changed(code) {
    this.code = code;
    this.#remember();
    this.#events.onStatus("");
    this.#firstChange ||= Date.now();
    this.#saveIn(Math.min(QUIET_MS, this.#firstChange + LONGEST_WAIT_MS - Date.now()));
  }

  save() {
    clearTimeout(this.#timer);
    this.#firstChange = 0;
    this.#saving ??= this.#saveUntilCurrent().finally(() => (this.#saving = null));
    return this.#saving;
  }

  /** Sends a text to History. It is safe in the browser as soon as this returns. */
  setAside(code) {
    unsaved.setAside(this.#apis[0], code);
    this.#saveIn(0);
  }

  /** Goes on from the other version's revision. That version is set aside, unless the editor has taken it. */
  resolve(theirs) {
    if (theirs.code !== this.code) this.setAside(theirs.code);
    this.#saved = theirs.code;
    this.#revision = theirs.revision;
    this.#inConflict = false;
    this.#remember();
    this.#saveIn(0);
  }

  #saveIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
  }

  #remember() {
    unsaved.rememberDraft(this.#apis[0], { code: this.code, revision: this.#revision, sent: this.#sent });
  }

  #showHeldBack() {
    const isLasting = unsaved.storage.isLasting;
    this.#events.onStatus(isLasting ? gettext("Kept in this browser for now") : gettext("Not saved yet. Keep this tab open"));
  }

  async #saveUntilCurrent() {
    try {
      const tried = new Set();
      while (await this.#sendNext(tried)) hideSignedOut();
      if (!this.#inConflict) unsaved.forgetDraft(this.#apis[0]);
      if (this.#inConflict) this.#showHeldBack();
      else if (tried.size) this.#events.onStatus(gettext("Saved"));
    } catch (error) {
      this.#explain(error);
    }
  }

  /** False if nothing is left to send. A text that was set aside is tried once, since the server may refuse it. */
  async #sendNext(tried) {
    const options = { onWait: () => this.#showHeldBack() };
    const aside = unsaved.textsSetAside(this.#apis).find(({ key }) => !tried.has(key));
    if (aside) {
      tried.add(aside.key);
      await unsaved.send([aside], options);
      return true;
    }
    if (this.code === this.#saved || this.#inConflict) return false;
    tried.add("draft");
    const body = { code: this.code, revision: this.#revision };
    // A retry stores nothing, or it would bring back a text that another tab has taken over since.
    if (this.#sent !== body.code) {
      this.#sent = body.code;
      this.#remember();
    }
    this.#revision = (await call("PUT", `${this.#apis[0]}/draft`, body, options)).revision;
    this.#saved = body.code;
    return true;
  }

  #explain(error) {
    if (error instanceof NotTheSameLearner) {
      showSignedOut();
      this.#showHeldBack();
      this.#saveIn(SIGNED_OUT_RETRY_MS);
    } else if (isConflict(error)) {
      this.#inConflict = true;
      this.#showHeldBack();
      this.#events.onConflict(error.reply);
    } else if (error instanceof Refusal) {
      this.#events.onStatus(gettext("Not saved. %(reason)s", { reason: error.message }));
    } else {
      throw error;
    }
  }
}
