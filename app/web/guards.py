"""What every request and reply goes through: CSRF, security headers, and errors that say why."""

import logging
import secrets

from flask import Flask, Response, g, jsonify, make_response, redirect, render_template, request, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException

from app import database
from app.accounts import session
from app.errors import RefusalError
from app.grading.errors import GradingError
from app.kinds.base import AnswerError, NotReadyError
from app.web import requests, statuses
from sandbox.protocol import RunnerError

log = logging.getLogger(__name__)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{nonce}; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HTTP_MESSAGES = {
    404: "There is nothing at this address.",
    413: f"The request is too large. Code may have {requests.MOST_CODE_BYTES:,} bytes, and stdin or a file 1 MiB.",
    500: "Something went wrong on our side. Your work is not at fault.",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=requests.LARGEST_REQUEST,
        SESSION_COOKIE_NAME="rung",
        SESSION_COOKIE_SAMESITE="Lax",
        # The cookie outlasts a sign-in, so that we can tell a learner that theirs has ended.
        PERMANENT_SESSION_LIFETIME=session.COOKIE_LIFETIME,
        # Or the reply to a slow check would bring back the cookie from before a sign-in.
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_TIME_LIMIT=None,  # a lesson may stay open overnight
        WTF_CSRF_SSL_STRICT=False,  # scripts send no Referer
    )
    app.session_interface = _Sessions()
    app.before_request(session.refuse_write_after_sign_in_ended)
    app.before_request(session.renew_cookie)
    CSRFProtect(app)
    app.after_request(_add_headers)
    app.jinja_env.globals["style_nonce"] = _style_nonce
    refusals = (RefusalError, GradingError, HTTPException, AnswerError, NotReadyError, RunnerError)
    for kind in (*refusals, *database.UNAVAILABLE):
        app.register_error_handler(kind, _refuse)


def _style_nonce() -> str:
    """CodeMirror makes its own style element."""
    nonce: str = g.setdefault("nonce", secrets.token_urlsafe(12))
    return nonce


def _add_headers(response: Response) -> Response:
    nonce = f" 'nonce-{g.nonce}'" if "nonce" in g else ""
    response.headers.setdefault("Content-Security-Policy", _POLICY.format(nonce=nonce))
    # The Back button must not show the last learner's work to the next.
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def _as_refusal(error: Exception) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case GradingError():
            return statuses.as_refusal(error)
        case CSRFError():
            return RefusalError(
                400, f"{error.description} Reload the page, or get a new token from /api/session.", csrf=True
            )
        case HTTPException():
            return RefusalError(error.code or 500, _HTTP_MESSAGES.get(error.code or 500, error.description or ""))
        case AnswerError():
            return RefusalError(400, str(error))
        case NotReadyError():
            return RefusalError(409, str(error))
        case RunnerError():
            return RefusalError(503, f"{error} Try again in a moment.", retry_after=1)
    log.error("The database is not available: %s", getattr(error, "orig", error))
    if database.is_disk_full(error):
        return RefusalError(503, "The server's disk is full, so nothing can be saved. Try again later.", retry_after=10)
    return RefusalError(503, "The database is not available. Try again in a moment.", retry_after=2)


def _refuse(error: Exception) -> ResponseReturnValue:
    refusal = _as_refusal(error)
    if requests.in_api() or request.path == "/healthz":
        response = jsonify(error=str(refusal), **refusal.details)
    elif refusal.status == 401:
        return redirect(url_for("accounts.sign_in", next=request.path if request.method == "GET" else None), 303)
    else:
        # Finding out who the visitor is may be what failed.
        response = make_response(render_template("error.html", refusal=refusal, anonymous=refusal.status >= 500))
    response.status_code = refusal.status
    if refusal.retry_after:
        response.headers["Retry-After"] = str(refusal.retry_after)
    if allowed := getattr(error, "valid_methods", None):
        response.headers["Allow"] = ", ".join(allowed)
    return response
