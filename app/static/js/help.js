// Hints, one at a time, and the folded solution. Neither is in the page until it is asked for.

import { call } from "./api.js";
import { el, fill, rendered } from "./dom.js";
import { gettext } from "./messages.js";

export function startHelp(step) {
  startHints(step);
  const fold = step.find("[data-solution]");
  fold?.addEventListener("toggle", async () => {
    const content = fold.lastElementChild;
    if (!fold.open || content.hasChildNodes()) return;
    try {
      const reply = await call("POST", `${step.state.api}/solution`);
      const explained = step.find("[data-explanation]").hidden && rendered(reply.explanation_html);
      fill(content, step.kind.showSolution(reply), explained);
    } catch (error) {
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
    try {
      const { html } = await call("POST", `${step.state.api}/hint`, { number });
      if (list.children.length >= number) return; // a double click
      list.append(el("li.prose", { tabindex: -1 }, rendered(html)));
      // The button is about to go. The learner may be back in the editor by now, and then stays there.
      if (number === total && document.activeElement === ask) list.lastElementChild.focus();
      label();
    } catch (error) {
      step.explain(error);
    }
  });
}
