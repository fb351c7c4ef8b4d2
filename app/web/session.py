"""The visitor of the current request, kept in Flask's signed cookie."""

from datetime import timedelta

from flask import g, request, session
from flask_wtf.csrf import generate_csrf

from app.accounts import visitors
from app.accounts.service import Accounts
from app.accounts.visitors import Visitor
from app.grading.account_work import AccountWork
from app.storage.database import now
from app.text.messages import gettext
from app.text.refusals import SignInNeededError
from app.web.services import services

COOKIE_LIFETIME = timedelta(days=400)  # browsers keep none for longer


def visitor() -> Visitor:
    """Once the cookie's sign-in has ended, this is a guest who is kept nowhere, and `has_ended` is true."""
    if "visitor" not in g:
        if token := session.get("token"):
            with services().database.read() as connection:
                known = visitors.recognise(connection, token, signed_in=session.get("signed_in", False))
            g.visitor, g.sign_in_ended = known or Visitor.new_guest(), known is None
        else:
            become(Visitor.new_guest())
    current: Visitor = g.visitor
    return current


def has_ended() -> bool:
    """The cookie is left as it is until the browser signs in again, or chooses to be a guest.

    So a request that was in flight during a sign-in cannot replace the new cookie either.
    """
    visitor()
    return bool(g.get("sign_in_ended"))


def forget_visitor() -> None:
    """The next question about the visitor goes to the database again."""
    g.pop("visitor", None)


def become(new: Visitor) -> Visitor:
    """The CSRF token goes with the old visitor, so a page made for them cannot write as the new one."""
    session.clear()
    g.pop("csrf_token", None)
    session.permanent = True
    session.update(token=new.token, signed_in=new.username is not None, month=_month())
    g.visitor, g.sign_in_ended = new, False
    return new


def note_deletion(account: Visitor) -> None:
    """The next page then closes the account's other tabs, and empties its part of the browser's storage."""
    session["deleted_account"] = account.identity


def renew_cookie() -> None:
    """A guest's work lasts only as long as their cookie. Lesson pages renew it, being too quick to cross a sign-in."""
    if request.blueprint == "pages" and session.get("month", _month()) != _month():
        session["month"] = _month()


def _month() -> str:
    return f"{now():%Y-%m}"


def accounts() -> Accounts:
    lifetime = timedelta(days=services().settings.sign_in_days)
    return Accounts(services().database, lifetime, request.remote_addr or "", AccountWork(services().catalog))


def describe() -> dict[str, str | None]:
    current = visitor()
    return {"user": current.username, "identity": current.identity, "csrf_token": generate_csrf()}


def require_account() -> Visitor:
    if visitor().username is None:
        raise SignInNeededError(gettext("Sign in to go on."))
    return visitor()


def account_id() -> int:
    learner_id = require_account().learner_id
    assert learner_id is not None
    return learner_id


def require_entry() -> None:
    """For whatever guests may use, unless the operator has turned them off."""
    if not services().settings.guests:
        require_account()
