// What every page does: the account menu, and leaving nothing behind after a sign-out.

import { call, NotTheSameLearner, session } from "./api.js";
import { gettext } from "./messages.js";
import { forgetOwner } from "./storage.js";
import * as unchecked from "./unchecked.js";
import * as unsaved from "./unsaved.js";

const signOuts = new BroadcastChannel("rung.sign-out");

/** Code that the server could not take stays under its owner's name, for their next visit to that step. */
function leave() {
  unsaved.savers.clear();
  unsaved.storage.close();
  unchecked.storage.removeAll("");
  document.body.replaceChildren();
  location.replace("/");
}

async function signOut(event) {
  event.preventDefault();
  const onWait = () => (event.submitter.textContent = gettext("Waiting to sign out…"));
  const unlessSomebodyElse = (error) => {
    if (!(error instanceof NotTheSameLearner)) throw error;
  };
  await unsaved.saveAll();
  await unsaved.send(unsaved.storage.find(""), { onWait }).catch(unlessSomebodyElse);
  await call("DELETE", "/api/session", undefined, { onWait }).catch(unlessSomebodyElse);
  signOuts.postMessage(session.identity);
  leave();
}

for (const form of document.querySelectorAll("[data-sign-out]")) form.addEventListener("submit", signOut);

// A guest's page is from before the sign-in, and its work has become the account's.
signOuts.addEventListener("message", ({ data }) => (data === session.identity || !session.user) && leave());

const { deletedAccount } = document.body.dataset;
if (deletedAccount) {
  forgetOwner(deletedAccount);
  signOuts.postMessage(deletedAccount);
}

// A page that the browser brings back from memory may be the last learner's.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const menu = document.querySelector(".menu");
addEventListener("click", (event) => menu?.contains(event.target) || menu?.removeAttribute("open"));
menu?.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
