// A lab's totals, and its button that checks every step.

import { fill } from "./dom.js";
import { gettext, ngettext } from "./messages.js";
import { isSignedOut, signedOutAdvice } from "./notices.js";

export function startLab(steps) {
  const thisTime = document.querySelector("[data-this-time]");
  const say = (...words) => fill(thisTime, " · ", words);
  const total = (score) => Number(steps.reduce((sum, step) => sum + step.state.points * score(step), 0).toFixed(2));
  const thisTimesScore = () => gettext("this time %(points)s", { points: total((step) => step.lastScore ?? 0) });
  let isCheckingAll = false;

  function showTotals() {
    document.querySelector("[data-total]").textContent = total((step) => step.state.best_score);
    if (!isCheckingAll && steps.some((step) => step.lastScore !== null)) say(thisTimesScore());
  }

  /** Resolves to the number of steps whose check could not be made. */
  async function checkEach() {
    let missed = 0;
    for (const step of steps.filter((each) => each.kind.check)) {
      if (!(await step.checkAmongOthers())) missed += 1;
      if (missed && isSignedOut()) break;
    }
    return missed;
  }

  async function checkAll() {
    if (isCheckingAll) return;
    isCheckingAll = true;
    say(gettext("checking…"));
    const missed = await checkEach().finally(() => (isCheckingAll = false));
    if (!missed) say(thisTimesScore());
    else if (isSignedOut()) say(signedOutAdvice());
    else say(thisTimesScore(), " · ", ngettext("%(count)s step could not be checked", "%(count)s steps could not be checked", missed));
  }

  document.querySelector("[data-check-all]").addEventListener("click", checkAll);
  return { showTotals };
}
