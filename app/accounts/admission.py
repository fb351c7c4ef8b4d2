"""Which of the people whom the OpenID Connect provider vouches for get a new account.

A public provider vouches for anybody, so closed sign-up admits only those whom the operator has named.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from app.settings import Settings
from app.text.messages import Message, gettext

Claims = Mapping[str, Any]

GOOGLE = "accounts.google.com"
_LONGEST_ADDRESS = 254


@dataclass(frozen=True)
class Objection:
    message: Message
    """What the person is told."""
    detail: str
    """What the log tells the operator."""
    missing: bool = False
    """Whether a claim is absent, as opposed to holding something else."""


def is_open_to_some(settings: Settings) -> bool:
    return bool(settings.sign_up or settings.oidc_domains or settings.oidc_claim)


def objections(settings: Settings, claims: Claims) -> list[Objection]:
    """Why this person gets no account. The list is empty if they fit either the domains or the claim."""
    if "*" in settings.oidc_domains:
        return []
    provider = urlsplit(settings.oidc_issuer or "").hostname or ""
    found: list[Objection | None] = []
    if settings.oidc_domains:
        found.append(_untrusted_address(provider, claims) or _other_domain(settings.oidc_domains, claims["email"]))
    if settings.oidc_claim:
        # People can often type any address into their profile, so a list of addresses needs the same proof.
        untrusted = _untrusted_address(provider, claims) if settings.oidc_claim == "email" else None
        found.append(untrusted or _other_value(provider, settings.oidc_claim, settings.oidc_claim_values, claims))
    if not is_open_to_some(settings):
        message = gettext("You have no account here, and this server does not take new ones. Ask whoever runs it.")
        return [Objection(message, "RUNG_SIGN_UP is false, and neither RUNG_OIDC_DOMAINS nor RUNG_OIDC_CLAIM is set")]
    return [] if None in found else [objection for objection in found if objection]


def _untrusted_address(provider: str, claims: Claims) -> Objection | None:
    address, verified = claims.get("email"), claims.get("email_verified")
    if not _is_address(address):
        message = gettext(
            "A new account here needs an e-mail address, and %(name)s did not give yours. "
            "Ask whoever runs this server.",
            name=provider,
        )
        detail = f"the claim 'email' is {'missing' if address is None else 'not an address'}"
        return Objection(message, detail, missing=address is None)
    if verified is not True and verified != "true":  # some providers send the word
        message = gettext(
            "A new account here needs a verified e-mail address, and %(name)s has not verified yours. "
            "Verify it there, or ask whoever runs this server.",
            name=provider,
        )
        return Objection(message, f"the claim 'email_verified' is {_described(verified)}", missing=verified is None)
    # A personal Google account can be opened with any address, and stays verified after that mailbox is gone.
    # Google sends `hd` only for the accounts that an organisation manages.
    if provider == GOOGLE and not claims.get("hd") and _domain(str(address)) != "gmail.com":
        message = gettext("That is a personal Google account. Use the one that your school or employer gave you.")
        return Objection(message, "the claim 'hd' is missing, so no organisation manages this Google account")
    return None


def _is_address(value: object) -> bool:
    return isinstance(value, str) and value.count("@") == 1 and value.isprintable() and len(value) <= _LONGEST_ADDRESS


def _domain(address: str) -> str:
    """Other scripts keep their case, because some of their letters, such as the kelvin sign, lower to ASCII."""
    domain = address.partition("@")[2]
    return domain.lower() if domain.isascii() else domain


def _other_domain(allowed: tuple[str, ...], address: str) -> Objection | None:
    domain = _domain(address)
    if any(domain.endswith(each[1:]) if each.startswith("*.") else domain == each for each in allowed):
        return None
    message = gettext(
        "You signed in as %(address)s, and addresses at that domain do not get an account here. "
        "Try your school or work account, or ask whoever runs this server.",
        address=address,
    )
    return Objection(message, f"the claim 'email' is at {domain!r}, which is not in RUNG_OIDC_DOMAINS")


def _other_value(provider: str, name: str, allowed: tuple[str, ...], claims: Claims) -> Objection | None:
    value = _look_up(claims, name)
    if any(_as_text(each) in allowed for each in (value if isinstance(value, list) else [value])):
        return None
    message = gettext(
        "%(name)s does not list you among the people who get an account here. "
        "Try another account there, or ask whoever runs this server.",
        name=provider,
    )
    detail = f"the claim {name!r} is {_described(value)}, and must hold one of RUNG_OIDC_CLAIM_VALUES"
    return Objection(message, detail, missing=value is None)


def _look_up(claims: Claims, name: str) -> object:
    """Dots lead into objects, as in `realm_access.roles`, unless a claim has that very name, as a URL may."""
    if name in claims:
        return claims[name]
    value: object = claims
    for key in name.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _as_text(value: object) -> str | None:
    if isinstance(value, str):
        return value
    return str(value).lower() if isinstance(value, bool | int) else None


def _described(value: object) -> str:
    return "missing" if value is None else f"{value!r:.200}"
