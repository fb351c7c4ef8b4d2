"""Decides, before any view runs, whether a request speaks for the visitor that it was made for."""

import secrets
from typing import Any

from flask import Flask, g, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf, validate_csrf
from wtforms import ValidationError

from app.accounts import visitors
from app.text.messages import gettext
from app.text.refusals import InvalidError, NotAllowedError
from app.web import repeated_forms, requests, session

IDENTITY_HEADER = "Rung-Identity"
"""A page sends it with each call, to say whom it was made for. A link to a download says so in the argument `for`."""

_READING = ("GET", "HEAD", "OPTIONS")
_IMPERSONAL_BLUEPRINTS = ("assets", "health", "preview")
# The ways to sign in, or to become a guest. Nothing else answers a browser whose sign-in has ended.
_WAYS_IN = {
    "accounts.sign_in",
    "accounts.sign_up",
    "accounts.sign_out",
    "accounts_api.get_session",
    "accounts_api.sign_in",
    "accounts_api.sign_up",
    "accounts_api.sign_out",
    "classes.welcome",
    "oidc.sign_in",
    "oidc.callback",
}


def install(app: Flask) -> None:
    app.before_request(_admit)
    app.after_request(repeated_forms.settle)
    app.jinja_env.globals.update(csrf_token=generate_csrf, form_id=lambda: secrets.token_urlsafe(9))
    app.add_template_global(download_url)


def download_url(endpoint: str, **values: Any) -> str:
    """If the browser is somebody else's by the time of the click, the link asks for a sign-in."""
    visitor = session.visitor()
    values["for"] = visitor.identity if visitor.username else None
    return url_for(endpoint, **values)


def _admit() -> ResponseReturnValue | None:
    if request.endpoint is None or request.blueprint in _IMPERSONAL_BLUEPRINTS:
        return None
    if request.method in _READING:
        _require_same_visitor()
        return None
    # Such a request comes without our cookie. Giving it a new one would sign the browser out.
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        g.anonymous = True
        raise NotAllowedError(gettext("This form was sent from another site, so nothing was done."))
    if not requests.in_api():
        return _admit_form()
    _require_same_visitor()
    if not _has_csrf_token():
        message = gettext("The CSRF token is missing or out of date. Get a new one from /api/session.")
        raise InvalidError(message, csrf=True)
    return None


def _require_same_visitor() -> None:
    """The one rule for an ended sign-in: nobody who was signed in is shown a guest's data, or anybody else's."""
    if request.endpoint in _WAYS_IN:
        return
    made_for = request.headers.get(IDENTITY_HEADER) or request.args.get("for")
    if session.has_ended() or made_for not in (None, session.visitor().identity):
        raise visitors.sign_in_ended()


def _admit_form() -> ResponseReturnValue | None:
    """A stale form is not refused here. `Form.respond` brings it back with what was typed."""
    g.form_is_stale = not _has_csrf_token()
    is_locked_out = session.has_ended() and request.endpoint not in _WAYS_IN
    if reply := repeated_forms.reply_to_repeat(may_act=not g.form_is_stale and not is_locked_out):
        return reply
    if is_locked_out:
        raise visitors.sign_in_ended()
    return None


def _has_csrf_token() -> bool:
    try:
        validate_csrf(request.headers.get("X-CSRFToken") or request.form.get("csrf_token"))
    except ValidationError:
        return False
    return True
