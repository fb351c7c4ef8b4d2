"""What every request and reply goes through: the cookie's settings and the security headers."""

import secrets

from flask import Flask, Response, g, request
from flask.sessions import SecureCookieSessionInterface

from app.web import requests, session

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{nonce}; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=requests.LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=requests.LARGEST_REQUEST,  # a roster's preview carries the file in a field
        SESSION_COOKIE_NAME="rung",
        SESSION_COOKIE_SAMESITE="Lax",
        # The cookie outlasts a sign-in, so that we can tell a learner that theirs has ended.
        PERMANENT_SESSION_LIFETIME=session.COOKIE_LIFETIME,
        # Or the reply to a slow check would bring back the cookie from before a sign-in.
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_TIME_LIMIT=None,  # a lesson may stay open overnight
    )
    app.session_interface = _Sessions()
    app.before_request(session.renew_cookie)
    app.after_request(_add_headers)
    app.jinja_env.globals["style_nonce"] = _style_nonce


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
