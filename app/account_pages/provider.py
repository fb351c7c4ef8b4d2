"""The OpenID Connect provider: the code flow with state, nonce and PKCE, through Authlib."""

import contextlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, request, session

from app.accounts.identities import Person
from app.settings import Settings
from app.text.messages import gettext
from app.text.refusals import InvalidError, NotAllowedError, OtherServiceError

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
_SETTINGS = ("oidc_issuer", "oidc_client_id", "oidc_client_secret")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class PendingSignIn:
    """Why a browser went to the provider. It waits in the cookie, which is emptied when the visitor changes."""

    then: str
    connecting: bool = False


class Provider:
    @classmethod
    def configured(cls, app: Flask, settings: Settings) -> "Provider | None":
        """Raises OSError for settings that cannot work. The provider itself need not be up yet."""
        missing = [f"RUNG_{name.upper()}" for name in _SETTINGS if not getattr(settings, name)]
        if len(missing) == len(_SETTINGS):
            return None
        if missing:
            raise OSError(f"Sign-in with OpenID Connect takes three settings. Also set {' and '.join(missing)}.")
        return cls(app, settings)

    def __init__(self, app: Flask, settings: Settings) -> None:
        self.issuer = str(settings.oidc_issuer).rstrip("/")
        self.name = _checked_host(self.issuer)
        try:
            from authlib.integrations.flask_client import OAuth
        except ImportError:
            raise OSError(
                'OpenID Connect needs an extra. In Rung\'s clone, run: .venv/bin/pip install -e ".[oidc]"'
            ) from None
        # Authlib holds the metadata's issuer to this address, and each ID token's issuer to the metadata's.
        self._client = OAuth(app).register(
            "oidc",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=f"{self.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid profile email",
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )

    def send(self, pending: PendingSignIn, callback: str) -> str:
        """The address at which the browser signs in."""
        # On a shared computer, the provider may still remember somebody else.
        options = {"prompt": "login"} if pending.connecting else {}
        with self._explained():
            trip = self._client.create_authorization_url(callback, **options)
        self._client.save_authorize_data(redirect_uri=callback, pending=vars(pending), **trip)
        return str(trip["url"])

    def pending(self) -> PendingSignIn | None:
        """What the browser that has come back was sent for, if it was."""
        trip = self._client.framework.get_state_data(session, request.args.get("state"))
        return PendingSignIn(**trip["pending"]) if trip else None

    def receive(self) -> Person:
        """Who the browser that has come back is."""
        if request.args.get("error") == "access_denied":
            raise NotAllowedError(gettext("The sign-in at %(name)s was cancelled, or refused there.", name=self.name))
        if not self.pending():
            raise InvalidError(
                gettext("That sign-in has been used, has expired, or began in another browser. Try again.")
            )
        with self._explained():
            token = self._client.authorize_access_token()
            claims = token.get("userinfo") or {}  # those of the verified ID token
            subject = claims.get("sub")
            if not (isinstance(subject, str) and subject and subject.isprintable()):
                raise ValueError("the reply has no ID token with a subject")
            name = _name(claims)
            if not name and "userinfo_endpoint" in self._client.server_metadata:
                name = _name(self._client.userinfo(token=token))
        return Person(self.issuer, subject, name)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """The details go to the log alone: they are for the operator, and anybody can put words in a callback."""
        from authlib.common.errors import AuthlibBaseError
        from requests import ConnectionError, HTTPError, RequestException, Timeout

        try:
            yield
        except (AuthlibBaseError, RequestException, ValueError, RuntimeError) as error:
            log.error("A sign-in through %s failed: %.500r", self.issuer, str(error))
            if isinstance(error, ConnectionError | HTTPError | Timeout):
                raise OtherServiceError(
                    gettext("Rung cannot reach %(name)s. Try again in a moment.", name=self.name)
                ) from None
            raise OtherServiceError(
                gettext(
                    "%(name)s did not confirm who you are. Try again, or tell whoever runs this server.", name=self.name
                )
            ) from None


def _checked_host(issuer: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(issuer)
        private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _THIS_MACHINE)
        if private and parts.hostname and "/.well-known" not in parts.path and not (parts.query or parts.fragment):
            return parts.hostname
    raise OSError(
        "RUNG_OIDC_ISSUER: write the provider's https address, such as https://login.example.edu, "
        "without /.well-known/openid-configuration."
    )


def _name(claims: Mapping[str, Any]) -> str:
    """Without the domain of an e-mail address."""
    names = (claims.get(claim) for claim in ("preferred_username", "email", "name"))
    return next((name.partition("@")[0] for name in names if name and isinstance(name, str)), "")
