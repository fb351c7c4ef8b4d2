"""Names and other short texts, as people type them."""

import hashlib
import json
import re
import unicodedata

from app.text.messages import Message, gettext
from app.text.refusals import InvalidError

LONGEST = 200
# Control characters, and the marks that hide in pasted text or turn its direction.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def one_line(text: str) -> str:
    if text.isascii() and text.isprintable():  # as most of a large roster's cells are
        return " ".join(text.split())
    return " ".join(_UNSEEN.sub("", " ".join(unicodedata.normalize("NFC", text).split())).split())


def checked_text(text: str, label: Message, *, required: bool = True, longest: int = LONGEST) -> str:
    """`label` is that of the field that the text was typed in."""
    text = one_line(text)
    if required and not text:
        raise InvalidError(gettext('The field "%(field)s" is missing.', field=label))
    if len(text) > longest:
        raise InvalidError(
            gettext('The field "%(field)s" is too long: it may have %(most)s characters.', field=label, most=longest)
        )
    return text


def plain(text: str) -> str:
    """Without case and accents, for sorting and searching."""
    if not text.isascii():
        text = "".join(part for part in unicodedata.normalize("NFKD", text) if not unicodedata.combining(part))
    return text.casefold()


def name_parts(name: str) -> list[str]:
    """Its words, without case, accents and punctuation."""
    return re.findall(r"[^\s,.;\"'\u2019()-]+", plain(name))


def fingerprint(shown: object) -> str:
    """A short text that changes whenever what a page has shown does."""
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def is_found(search: str, text: str) -> bool:
    text = plain(text)
    return all(word in text for word in plain(search).split())
