"""The OpenID Connect provider: the code flow with state, nonce and PKCE, through Authlib."""

import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, request, session

from app.account_pages import pending_sign_ins, provider_errors
from app.account_pages.pending_sign_ins import PendingSignIn
from app.accounts import admission
from app.accounts.admission import Claims
from app.accounts.identities import Person
from app.settings import Settings
from app.text.refusals import NotAllowedError, RefusalError

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
_SETTINGS = ("oidc_issuer", "oidc_client_id", "oidc_client_secret")
_SCOPES = ("openid", "profile", "email")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Proof:
    """What a verified ID token says of somebody, and the tokens with which to ask the provider for more."""

    person: Person
    claims: Claims
    token: dict[str, Any] = field(repr=False)


class Provider:
    @classmethod
    def configured(cls, app: Flask, settings: Settings) -> "Provider | None":
        """Raises OSError for settings that cannot work. The provider itself need not be up yet."""
        missing = [f"RUNG_{name.upper()}" for name in _SETTINGS if not getattr(settings, name)]
        if not any(value for name, value in settings if name.startswith("oidc_")):
            return None
        if missing:
            raise OSError(f"Sign-in with OpenID Connect takes three settings. Also set {' and '.join(missing)}.")
        return cls(app, settings)

    def __init__(self, app: Flask, settings: Settings) -> None:
        self._settings = settings
        self.issuer = str(settings.oidc_issuer).rstrip("/")
        self.name = _checked_host(self.issuer)
        self.takes_newcomers = admission.is_open_to_some(settings)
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
                "scope": " ".join(dict.fromkeys(_SCOPES + settings.oidc_scopes)),
                "code_challenge_method": "S256",
                "default_timeout": TIMEOUT_SECONDS,
            },
        )

    def send(self, pending: PendingSignIn, callback: str) -> str:
        """The address at which the browser signs in."""
        options = {}
        if pending.connecting:  # on a shared computer, the provider may still remember somebody else
            options["prompt"] = "login"
        elif session.get("turned_away"):  # or the provider would vouch for the same account again, without asking
            options["prompt"] = "select_account" if self.name == admission.GOOGLE else "login"
        with self._explained():
            trip = self._client.create_authorization_url(callback, **options)
        self._client.save_authorize_data(redirect_uri=callback, **trip)
        pending_sign_ins.remember(trip["state"], pending)
        return str(trip["url"])

    def refusal(self) -> RefusalError | None:
        """The provider's refusal, if the callback holds one. It is logged even without the state, which some omit."""
        if "error" not in request.args:
            return None
        reason = provider_errors.for_log(provider_errors.reason_in(request.args), [self._settings.oidc_client_secret])
        whose = "" if self.expects_callback() else ", in a callback that fits no pending sign-in"
        log.warning("A sign-in through %s was refused%s: %s", self.issuer, whose, reason)
        return provider_errors.callback_refusal(request.args["error"], self.name)

    def expects_callback(self) -> bool:
        """Whether this browser began the sign-in that it has come back from, and has yet to finish it."""
        return bool(self._trip() and pending_sign_ins.current())

    def receive(self) -> Proof:
        """Who the browser that has come back is."""
        if not self.expects_callback():
            raise provider_errors.used_or_expired()
        with self._explained(request.args.get("code"), self._trip().get("code_verifier")):
            # Authlib would keep the keys until it meets a new key id. It would go on trusting a withdrawn key, and miss
            # one that is replaced under the same id.
            self._client.fetch_jwk_set(force=True)
            self._client.client_kwargs["token_endpoint_auth_method"] = self._auth_method()
            token = self._client.authorize_access_token()
            claims = token.get("userinfo") if "id_token" in token else None  # Authlib's name for the token's claims
            subject = claims.get("sub") if claims else None
            if not (isinstance(subject, str) and subject and subject.isprintable()):
                raise ValueError("the reply has no ID token with a subject")
        return Proof(Person(self.issuer, subject, _name(token["userinfo"])), token["userinfo"], token)

    def admit(self, proof: Proof) -> Person:
        """Somebody who has no account yet, with a name for one. Refuses those whom the settings do not let in."""
        if proof.person.name and not admission.objections(self._settings, proof.claims):
            return proof.person
        userinfo = self._userinfo(proof)
        claims = _combined(proof.claims, userinfo or {})
        if objections := admission.objections(self._settings, claims):
            details = "; ".join(objection.detail for objection in objections)
            log.warning("The settings give somebody at %s no new account: %s.", self.issuer, details)
            session["turned_away"] = True
            if userinfo is None and any(objection.missing for objection in objections):
                raise provider_errors.unconfirmed(self.name)  # what is missing may have been in the userinfo
            raise NotAllowedError(objections[0].message)
        return replace(proof.person, name=proof.person.name or _name(claims))

    def _trip(self) -> dict[str, Any]:
        return self._client.framework.get_state_data(session, request.args.get("state")) or {}

    def _auth_method(self) -> str:
        """The standard's default is `client_secret_basic`, so it is used unless the provider offers only the other."""
        offered = self._client.load_server_metadata().get("token_endpoint_auth_methods_supported") or ()
        only_post = "client_secret_post" in offered and "client_secret_basic" not in offered
        return self._settings.oidc_auth_method or ("client_secret_post" if only_post else "client_secret_basic")

    def _userinfo(self, proof: Proof) -> Claims | None:
        """The provider's further claims, or None if asking failed. Authlib refuses an answer about another `sub`."""
        if not self._client.server_metadata.get("userinfo_endpoint"):
            return {}
        try:
            return dict(self._client.userinfo(token=proof.token))
        except Exception as error:  # the ID token is verified, so no answer here may fail the sign-in
            reason = self._reason(error, proof.token.get("access_token"))
            log.warning("The userinfo of %s is left out: %s", self.issuer, reason)
            return None

    @contextlib.contextmanager
    def _explained(self, *secrets: str | None) -> Iterator[None]:
        """Logs why a request to the provider failed, without these secrets, and refuses the sign-in."""
        from requests import ConnectionError, HTTPError, Timeout

        try:
            yield
        except Exception as error:  # on a malformed reply, Authlib raises whatever its code runs into
            code, hint = getattr(error, "error", None), ""
            if code in ("invalid_client", "unauthorized_client"):
                hint = f". Rung used {self._auth_method()}. Check RUNG_OIDC_CLIENT_SECRET and RUNG_OIDC_AUTH_METHOD."
            log.error("A sign-in through %s failed: %s%s", self.issuer, self._reason(error, *secrets), hint)
            if isinstance(error, ConnectionError | HTTPError | Timeout):
                raise provider_errors.unreachable(self.name) from None
            if code == "invalid_grant":
                raise provider_errors.used_or_expired() from None
            raise provider_errors.unconfirmed(self.name) from None

    def _reason(self, error: Exception, *secrets: str | None) -> str:
        return provider_errors.for_log(provider_errors.reason_for(error), [self._settings.oidc_client_secret, *secrets])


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


def _combined(id_token: Claims, userinfo: Claims) -> Claims:
    """The signed ID token wins. `email_verified` counts only for the address that it came with."""
    claims = {**userinfo, **id_token}
    about_address = (each for each in (id_token, userinfo) if each.get("email") == claims.get("email"))
    claims["email_verified"] = next(
        (each["email_verified"] for each in about_address if "email_verified" in each), None
    )
    return claims


def _name(claims: Claims) -> str:
    """Without the domain of an e-mail address."""
    names = (claims.get(claim) for claim in ("preferred_username", "email", "name"))
    return next((name.partition("@")[0] for name in names if name and isinstance(name, str)), "")
