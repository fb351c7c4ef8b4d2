// What every page does: the account menu, and leaving nothing behind after a sign-out.

import { call, NotTheSameLearner, session } from "./api.js";
import { gettext } from "./messages.js";
import { forgetMine, saveAll, savers } from "./unsaved.js";

const signOuts = new BroadcastChannel("rung.sign-out");

function leave() {
  savers.clear();
  forgetMine();
  document.body.replaceChildren();
  location.replace("/");
}

document.querySelector("[data-sign-out]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const onWait = () => (event.submitter.textContent = gettext("Waiting to sign out…"));
  await saveAll();
  try {
    await call("DELETE", "/api/session", undefined, { onWait });
  } catch (error) {
    if (!(error instanceof NotTheSameLearner)) throw error;
  }
  signOuts.postMessage(session.identity);
  leave();
});

signOuts.addEventListener("message", ({ data }) => data === session.identity && leave());

// A page that the browser brings back from memory may be the last learner's.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const menu = document.querySelector(".menu");
addEventListener("click", (event) => menu?.contains(event.target) || menu?.removeAttribute("open"));
menu?.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
