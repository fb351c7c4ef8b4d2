"""Turns each error into a page or a JSON reply that says why."""

import logging
from collections.abc import Mapping

from flask import Flask, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from app.storage import database
from app.text.messages import Message, gettext, verbatim
from app.text.refusals import RefusalError, SignInNeededError, UnavailableError
from app.web import requests, session, statuses
from sandbox.protocol import JobCancelledError, RunnerError

log = logging.getLogger(__name__)

_CLIENT_HAS_LEFT = 499  # only the log sees it
_DOWNLOADS = ("downloads.notebook", "accounts.export", "classes.export")
_HTTP_MESSAGES = {
    404: gettext("There is nothing at this address."),
    405: gettext("This address does not take that method."),
    413: gettext(
        "The request is too large. Code may have %(most)s bytes, and stdin or a file 1 MiB.",
        most=requests.MOST_CODE_BYTES,
    ),
    500: gettext("Something went wrong on our side. Your work is not at fault."),
}


def install(app: Flask) -> None:
    app.register_error_handler(RefusalError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(RunnerError, _runner_trouble)
    app.register_error_handler(JobCancelledError, lambda _: ("", _CLIENT_HAS_LEFT))
    for kind in database.UNAVAILABLE:
        app.register_error_handler(kind, _database_trouble)


def _refusal(refusal: RefusalError) -> ResponseReturnValue:
    g.refused = True
    if isinstance(refusal, SignInNeededError) and not _wants_json():
        return _ask_to_sign_in(refusal)
    return _reply(refusal.message, statuses.of(refusal), statuses.headers(refusal), refusal.details)


def _ask_to_sign_in(refusal: SignInNeededError) -> ResponseReturnValue:
    if request.method == "POST" and (session.has_ended() or g.get("form_is_stale")):
        # The form's own page cannot be shown yet, so this one holds what was typed until it can.
        typed = [(name, value) for name, value in request.form.items(multi=True) if not _is_secret(name)]
        return render_template("held_form.html", typed=typed), statuses.of(refusal)
    # After a download the browser stays where it is, so the sign-in leads back to the page with the link.
    is_page = request.method == "GET" and request.endpoint not in _DOWNLOADS
    return redirect(url_for("accounts.sign_in", next=request.path if is_page else _referring_path()), 303)


def _is_secret(field_name: str) -> bool:
    return field_name == "csrf_token" or field_name.endswith("password")


def _referring_path() -> str | None:
    referrer = request.referrer or ""
    return referrer.removeprefix(request.host_url[:-1]) if referrer.startswith(request.host_url) else None


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status, allowed = error.code or 500, getattr(error, "valid_methods", None)
    message = _HTTP_MESSAGES.get(status) or verbatim(error.description or "")
    return _reply(message, status, {"Allow": ", ".join(allowed)} if allowed else {}, {})


def _runner_trouble(error: RunnerError) -> ResponseReturnValue:
    message = gettext("Your code cannot be run just now. Try again in a moment. (%(reason)s)", reason=str(error))
    return _refusal(UnavailableError(message, retry_after=1))


def _database_trouble(error: Exception) -> ResponseReturnValue:
    log.error("The database is not available: %s", getattr(error, "orig", error))
    if database.is_disk_full(error):
        message = gettext("The server's disk is full, so nothing can be saved. Try again later.")
        return _refusal(UnavailableError(message, retry_after=10))
    return _refusal(UnavailableError(gettext("The database is not available. Try again in a moment."), retry_after=2))


def _wants_json() -> bool:
    return requests.in_api() or request.path == "/healthz"


def _reply(
    message: Message, status: int, headers: dict[str, str], details: Mapping[str, object]
) -> ResponseReturnValue:
    if _wants_json():
        return jsonify(error=message, **details), status, headers
    anonymous = status >= 500 or "anonymous" in g  # finding out who the visitor is may be what failed
    return render_template("error.html", message=message, status=status, anonymous=anonymous), status, headers
