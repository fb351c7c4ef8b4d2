// The one notice that concerns the whole page: it no longer speaks for the browser's learner.

import { session } from "./api.js";
import { el } from "./dom.js";
import { gettext } from "./messages.js";

let notice = null;

export function showSignedOut() {
  if (notice) return;
  const signIn = `/signin?next=${encodeURIComponent(location.pathname)}`;
  const [said, link] = session.user
    ? [gettext("Your sign-in has ended."), el("a", { href: signIn }, gettext("Sign in again"))]
    : [gettext("This browser has signed in or out since the page was opened."), el("a", { href: location.pathname }, gettext("Reload"))];
  notice = el("p.notice.warn", `${said} ${gettext("Your code is kept in this browser until it can be saved.")}`, link);
  document.querySelector("#notices").append(notice);
}

export function hideSignedOut() {
  notice?.remove();
  notice = null;
}
