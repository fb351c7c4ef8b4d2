"""Words the provider's refusals and failures, for the log and for the person who is signing in.

The provider's own words go to the log alone: they are for the operator, and anybody can put words in a callback.
"""

import contextlib
from collections.abc import Iterable, Mapping
from urllib.parse import quote, quote_plus

from app.text.messages import gettext
from app.text.refusals import InvalidError, NotAllowedError, OtherServiceError, RefusalError

_LONGEST_REASON = 500


def for_log(reason: str, secrets: Iterable[str | None]) -> str:
    """One quoted line of bounded length. Some providers repeat what they were sent, so secrets are taken out."""
    for secret in filter(None, secrets):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            reason = reason.replace(spelling, "[hidden]")
    return ascii(reason[:_LONGEST_REASON])[: _LONGEST_REASON + 2]


def reason_in(reply: Mapping[str, object]) -> str:
    """The reason in an OAuth error, whether it came in a callback or from an endpoint."""
    return ": ".join(str(reply[key]) for key in ("error", "error_description") if reply.get(key))


def reason_for(error: Exception) -> str:
    """An HTTP error names only its status, so the reason in its body is added."""
    response = getattr(error, "response", None)
    with contextlib.suppress(ValueError):
        if response is not None and isinstance(body := response.json(), dict):
            return f"{type(error).__name__}: {error} {reason_in(body)}"
    return f"{type(error).__name__}: {error}"


def callback_refusal(error: str, name: str) -> RefusalError:
    if error == "access_denied":
        return NotAllowedError(gettext("The sign-in at %(name)s was cancelled, or refused there.", name=name))
    return unreachable(name) if error == "temporarily_unavailable" else unconfirmed(name)


def used_or_expired() -> RefusalError:
    return InvalidError(gettext("That sign-in has been used, has expired, or began in another browser. Try again."))


def unreachable(name: str) -> RefusalError:
    return OtherServiceError(gettext("Rung cannot reach %(name)s. Try again in a moment.", name=name))


def unconfirmed(name: str) -> RefusalError:
    return OtherServiceError(
        gettext("%(name)s did not confirm who you are. Try again, or tell whoever runs this server.", name=name)
    )
