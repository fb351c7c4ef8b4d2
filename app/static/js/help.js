// Hints, one at a time, and the folded solution. Neither is in the page until it is asked for.

import { call } from "./api.js";
import { el, fill, rendered } from "./dom.js";
import { gettext } from "./messages.js";
import { waitingForServer } from "./notices.js";

export function startHelp(step) {
  startHints(step);
  startSolution(step);
}

/** Opening a solution is recorded, so closing the fold calls off a request that still waits. */
function startSolution(step) {
  const fold = step.find("[data-solution]");
  let asking = null;
  let isShown = false;
  fold?.addEventListener("toggle", async () => {
    if (isShown) return;
    const content = fold.lastElementChild;
    asking?.abort();
    fill(content);
    if (!fold.open) return;
    asking = new AbortController();
    const { signal } = asking;
    const onWait = () => content.hasChildNodes() || fill(content, el("p.aside", waitingForServer()));
    try {
      const reply = await call("POST", `${step.state.api}/solution`, undefined, { signal, onWait });
      const explained = step.find("[data-explanation]").hidden && rendered(reply.explanation_html);
      fill(content, step.kind.showSolution(reply), explained);
      isShown = true;
    } catch (error) {
      if (signal.aborted) return;
      fold.open = false;
      step.explain(error);
    }
  });
}

function startHints(step) {
  const list = step.find("[data-hints]");
  if (!list) return;
  const ask = step.find("[data-hint]");
  const total = Number(list.dataset.hints);
  const label = () => {
    const shown = list.children.length;
    ask.hidden = shown === total;
    ask.lastElementChild.textContent = shown ? gettext("Show hint %(number)s of %(total)s", { number: shown + 1, total }) : gettext("Show a hint");
  };
  label();
  ask.addEventListener("click", async () => {
    const number = list.children.length + 1;
    const onWait = () => (ask.lastElementChild.textContent = gettext("Waiting for the server…"));
    try {
      const { html } = await call("POST", `${step.state.api}/hint`, { number }, { onWait });
      if (list.children.length >= number) return; // a double click
      list.append(el("li.prose", { tabindex: -1 }, rendered(html)));
      // The button is about to go. The learner may be back in the editor by now, and then stays there.
      if (number === total && document.activeElement === ask) list.lastElementChild.focus();
    } catch (error) {
      step.explain(error);
    } finally {
      label();
    }
  });
}
