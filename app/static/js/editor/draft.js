// Saves an editor's text as the learner types, and holds on to it for as long as it cannot.

import { call, NotTheSameLearner, Refusal } from "../api.js";
import { gettext } from "../messages.js";
import { hideSignedOut, showSignedOut } from "../notices.js";
import * as unsaved from "../unsaved.js";

const QUIET_MS = 700;
const LONGEST_WAIT_MS = 5000;
const SIGNED_OUT_RETRY_MS = 2000;

export class Draft {
  #url;
  #saved;
  #revision;
  #events;
  #timer = null;
  #firstChange = 0;
  #saving = null;
  #inConflict = false;
  #keepReplaced = false;

  /** `onConflict` gets the other version; nothing more is saved until `resolve`. */
  constructor({ api, code, revision }, events) {
    this.#url = `${api}/draft`;
    this.#events = events;
    this.code = this.#saved = code;
    this.#revision = revision;
    const left = unsaved.takeOver(this.#url);
    if (left && left.code !== code) {
      // If what the server has is our own last save, whose reply we missed, there is no conflict.
      if (left.sent !== code) this.#revision = left.revision;
      this.changed(left.code);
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

  /** The text that the next save replaces goes to the history. */
  keepReplaced() {
    this.#keepReplaced = true;
  }

  /** Go on from the other version's revision. */
  resolve(theirs) {
    this.#saved = theirs.code;
    this.#revision = theirs.revision;
    this.#inConflict = false;
    this.keepReplaced();
    return this.save();
  }

  #saveIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), milliseconds);
  }

  #remember() {
    unsaved.remember(this.#url, { code: this.code, revision: this.#revision, sent: this.sent });
  }

  async #saveUntilCurrent() {
    const { onStatus, onConflict } = this.#events;
    const onWait = () => onStatus(gettext("Kept in this browser for now"));
    try {
      while (this.code !== this.#saved && !this.#inConflict) {
        this.sent = this.code;
        this.#remember();
        const body = { code: this.sent, revision: this.#revision, keep_replaced: this.#keepReplaced };
        this.#revision = (await call("PUT", this.#url, body, { onWait })).revision;
        this.#saved = body.code;
        this.#keepReplaced = false;
        hideSignedOut();
        if (this.code === this.#saved) onStatus(gettext("Saved"));
      }
      if (!this.#inConflict) unsaved.forget(this.#url);
    } catch (error) {
      if (error instanceof NotTheSameLearner) {
        showSignedOut();
        onWait();
        this.#saveIn(SIGNED_OUT_RETRY_MS);
      } else if (!(error instanceof Refusal)) {
        throw error;
      } else if (error.status === 409) {
        this.#inConflict = true;
        onWait();
        onConflict(error.reply);
      } else {
        onStatus(gettext("Not saved. %(reason)s", { reason: error.message }));
      }
    }
  }
}
