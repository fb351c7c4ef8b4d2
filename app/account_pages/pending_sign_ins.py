"""Why a browser went to the provider, and which page it returns to.

This waits in the cookie beside Authlib's secrets for the same `state`, and outlasts them. A callback that comes late,
twice or in a second tab proves nothing, but it still leads to the right page.
"""

from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import request, session, url_for

from app.accounts.visitors import Visitor
from app.web.session import become

_KEY = "pending_sign_ins"
_MOST = 5  # Authlib keeps no more secrets than this, and a cookie holds only 4 kB


@dataclass(frozen=True)
class PendingSignIn:
    then: str
    connecting: bool = False

    @property
    def link_token(self) -> str | None:
        """The token of the one-time link on whose page the sign-in began, if it began on one."""
        path, prefix = urlsplit(self.then).path, url_for("classes.welcome", token="")
        return path.removeprefix(prefix) if path.startswith(prefix) else None


def remember(state: str, pending: PendingSignIn) -> None:
    others = [entry for entry in session.get(_KEY, []) if entry[0] != state]
    session[_KEY] = [*others, [state, pending.then, pending.connecting]][-_MOST:]


def current() -> PendingSignIn | None:
    """What the browser that has come back was sent for, if it was."""
    wanted = request.args.get("state")
    return next((PendingSignIn(*rest) for state, *rest in session.get(_KEY, []) if state == wanted), None)


def finish(visitor: Visitor) -> None:
    """Signs the browser in. That empties the cookie, so the pages that its tabs return to are put back."""
    entries = session.get(_KEY, [])
    become(visitor)
    session[_KEY] = entries
