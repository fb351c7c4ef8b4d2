// What the page says when it cannot get through: the server is away, or the page is no longer the browser's learner's.

import { session } from "./api.js";
import { el } from "./dom.js";
import { gettext } from "./messages.js";

let notice = null;

/** What has happened, and the link that mends it. It is shown at the top, and again where the learner is looking. */
export function signedOutAdvice() {
  const signIn = `/signin?next=${encodeURIComponent(location.pathname)}`;
  if (session.user) return [gettext("Your sign-in has ended."), " ", el("a", { href: signIn }, gettext("Sign in again"))];
  const reload = el("a", { href: location.pathname }, gettext("Reload"));
  return [gettext("This browser has signed in or out since the page was opened."), " ", reload];
}

export function waitingForServer() {
  return gettext("Waiting for the server. This goes ahead by itself.");
}

export function showSignedOut() {
  if (notice) return;
  const [said, , link] = signedOutAdvice();
  notice = el("p.notice.warn", `${said} ${gettext("Your code is kept in this browser until it can be saved.")}`, link);
  document.querySelector("#notices").append(notice);
}

export function hideSignedOut() {
  notice?.remove();
  notice = null;
}

export function isSignedOut() {
  return notice !== null;
}
