// Other versions of a step's code: the starter, earlier attempts, and another tab's. None of it waits for the network.

import { call } from "../api.js";
import { button, el, fill, MOD } from "../dom.js";
import { gettext } from "../messages.js";
import { textsSetAside } from "../unsaved.js";
import { textBlock } from "./console.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function startVersions(step, draft, editor, conflictNotice) {
  /** The only way in which the page replaces the learner's code. Undo brings the text back, and History keeps it. */
  function replace(code) {
    if (code !== editor.code()) {
      if (editor.code() !== step.state.starter) draft.setAside(editor.code());
      editor.setCode(code);
    }
    editor.focus();
  }

  function reset() {
    replace(step.starter);
    step.say("neutral", "", gettext("The code is reset. %(modifier)s+Z undoes that, and History keeps what you had.", { modifier: MOD }));
  }

  async function showHistory() {
    const inBrowser = textsSetAside(step.apis).map(({ code, at }) => ({ answer: code, score: null, at }));
    const { dialog, body, signal } = openDialog(gettext("Your earlier code"));
    const show = (history, note) => {
      const known = new Set(history.map(({ answer }) => answer));
      const entries = [...inBrowser.filter(({ answer }) => !known.has(answer)).reverse(), ...history];
      const versions = entries.filter(({ answer }) => typeof answer === "string").map(restorable);
      const empty = el("p.placeholder", gettext("Code that you check will be listed here."));
      fill(body, note, versions.length ? versionList(dialog, versions) : !note && empty);
    };
    const onWait = () => show([], el("p.notice.warn", gettext("Waiting for the server. The rest appears by itself.")));
    try {
      show((await call("GET", `${step.state.api}/history`, undefined, { signal, onWait })).history);
    } catch (error) {
      if (!signal.aborted) show([], el("p.notice.warn", step.reasonFor(error)));
    }
  }

  function restorable({ answer, score, at }) {
    const outcome = score === null ? gettext("Set aside") : score === 1 ? gettext("✓ Passed") : gettext("✕ Did not pass");
    const heading = `${outcome} · ${WHEN.format(new Date(at))}`;
    return { heading, code: answer, action: gettext("Restore"), choose: () => replace(answer) };
  }

  /** Whichever version the learner drops goes to History. */
  function offerChoice(theirs) {
    const version = (heading, code, action) => {
      const choose = () => {
        fill(conflictNotice);
        replace(code);
        draft.resolve(theirs);
      };
      return { heading, code, action, choose };
    };
    const compare = () => {
      const { dialog, body } = openDialog(gettext("Two versions of this step"));
      const mine = version(gettext("In this tab"), editor.code(), gettext("Keep this one"));
      const other = version(gettext("From the other tab or device"), theirs.code, gettext("Use the other"));
      fill(body, versionList(dialog, [mine, other]));
    };
    const warning = gettext("This step was changed in another tab or on another device.");
    fill(conflictNotice, el("p.notice.warn", warning, button(gettext("Compare both"), compare)));
  }

  step.find("[data-history]").addEventListener("click", showHistory);
  step.find("[data-reset]").addEventListener("click", reset);
  return { offerChoice };
}

/** `signal` tells that the dialog has been closed. */
function openDialog(title) {
  const closing = new AbortController();
  const onclose = () => {
    closing.abort();
    dialog.remove();
  };
  const body = el("div", { "aria-live": "polite" });
  const header = el("header", el("h2", title), button(gettext("Close"), () => dialog.close()));
  const dialog = el("dialog", { "aria-label": title, onclose }, header, body);
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, body, signal: closing.signal };
}

function versionList(dialog, versions) {
  const item = ({ heading, code, action, choose }) => {
    const act = () => {
      dialog.close();
      choose();
    };
    return el("li", el("div.row", el("span", heading), button(action, act)), textBlock(code || " "));
  };
  return el("ul.versions", versions.map(item));
}
