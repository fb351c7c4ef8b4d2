// Drives a regrade, one short request after another, and shows how far it has come.

import { call, NotTheSameLearner } from "../api.js";
import { gettext, LANGUAGE, ngettext } from "../messages.js";

const meter = document.querySelector("[data-regrade]");

try {
  for (let waiting = true; waiting; ) {
    const tally = await call("POST", meter.dataset.regrade, {});
    waiting = tally.waiting;
    meter.firstElementChild.value = tally.total - waiting;
    const done = (tally.total - waiting).toLocaleString(LANGUAGE);
    meter.lastElementChild.textContent = ngettext("%(done)s of %(count)s attempt", "%(done)s of %(count)s attempts", tally.total, { done });
  }
  location.replace(meter.dataset.then);
} catch (error) {
  const status = document.querySelector("[data-regrade-status]");
  status.className = "notice bad";
  status.textContent = error instanceof NotTheSameLearner ? gettext("Your sign-in has ended. Reload the page.") : error.message;
}
