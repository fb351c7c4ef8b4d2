// Other versions of a step's code: the starter, earlier attempts, and another tab's.

import { call } from "../api.js";
import { button, el, fill, MOD } from "../dom.js";
import { textBlock } from "../editor/console.js";
import { gettext } from "../messages.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Undo brings the replaced text back, and the history keeps it too. */
function replace(draft, editor, code) {
  draft.save();
  editor.setCode(code);
  draft.keepReplaced();
  editor.focus();
}

export async function reset(step, draft, editor) {
  const { starter } = await call("GET", `${step.state.api}/history`);
  await draft.save();
  replace(draft, editor, starter);
  step.say("neutral", "", gettext("The code is reset. %(modifier)s+Z undoes that, and History keeps what you had.", { modifier: MOD }));
}

export async function showHistory(step, draft, editor) {
  await draft.save();
  const { history } = await call("GET", `${step.state.api}/history`);
  const outcome = (score) => (score === null ? gettext("Set aside") : score === 1 ? gettext("✓ Passed") : gettext("✕ Did not pass"));
  const versions = history
    .filter(({ answer }) => typeof answer === "string")
    .map(({ answer, score, at }) => ({
      heading: `${outcome(score)} · ${WHEN.format(new Date(at))}`,
      code: answer,
      action: gettext("Restore"),
      choose: () => replace(draft, editor, answer),
    }));
  showDialog(gettext("Your earlier code"), versions);
}

/** Whichever version the learner drops stays in the history. */
export function offerChoice(notice, theirs, draft, editor) {
  const choose = (code) => () => {
    fill(notice);
    if (code !== editor.code()) editor.setCode(code);
    draft.resolve(theirs);
    editor.focus();
  };
  const compare = () =>
    showDialog(gettext("Two versions of this step"), [
      { heading: gettext("In this tab"), code: editor.code(), action: gettext("Keep this one"), choose: choose(editor.code()) },
      { heading: gettext("From the other tab or device"), code: theirs.code, action: gettext("Use the other"), choose: choose(theirs.code) },
    ]);
  fill(notice, el("p.notice.warn", gettext("This step was changed in another tab or on another device."), button(gettext("Compare both"), compare)));
}

function showDialog(title, versions) {
  const items = versions.map(({ heading, code, action, choose }) => {
    const act = () => {
      dialog.close();
      choose();
    };
    return el("li", el("div.row", el("span", heading), button(action, act)), textBlock(code || " "));
  });
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("header", el("h2", title), button(gettext("Close"), () => dialog.close())),
    items.length ? el("ul.versions", items) : el("p.placeholder", gettext("Code that you check will be listed here.")),
  );
  document.body.append(dialog);
  dialog.showModal();
}
