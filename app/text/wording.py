"""Small helpers for the parameters of messages. In a message, `backticks` mark code."""

from collections.abc import Iterable

from app.text.messages import gettext, ngettext


def quote(text: object, longest: int = 60) -> str:
    shown = str(text).replace("`", "'").replace("\n", "\\n")
    return f"`{shown if len(shown) <= longest else shown[: longest - 1] + '…'}`"


def listed(items: Iterable[str], most: int = 4) -> str:
    words = list(items)
    if len(words) < 2:
        return "".join(words)
    if len(words) > most:
        start, count = ", ".join(words[: most - 1]), len(words) - most + 1
        return ngettext("%(items)s and %(count)s more", "%(items)s and %(count)s more", count, items=start)
    return gettext("%(items)s and %(last)s", items=", ".join(words[:-1]), last=words[-1])


def counted(count: int, noun: str) -> str:
    """Only for what authors and operators read, which stays in English."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
