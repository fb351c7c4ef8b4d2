"""Rules for usernames and passwords, and the hashing of passwords."""

import functools
import re
import secrets
import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from app.text.messages import gettext
from app.text.refusals import InvalidError

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1024
LONGEST_USERNAME = 64

_hasher = PasswordHasher()
_hashing = threading.BoundedSemaphore(2)  # each hash takes 64 MiB


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username.strip()[: 2 * LONGEST_USERNAME]).casefold()


def checked_username(username: str) -> str:
    username = unicodedata.normalize("NFC", username.strip())
    if not 0 < len(username) <= LONGEST_USERNAME:
        raise InvalidError(gettext("A username has 1 to %(longest)s characters.", longest=LONGEST_USERNAME))
    if not all(map(fits_username, username)) or all(map(_is_mark, username)):
        raise InvalidError(gettext("A username can hold letters, digits and . _ - + @, but no spaces."))
    return username


def fits_username(character: str) -> bool:
    return bool(re.fullmatch(r"[\w.@+-]", character)) or _is_mark(character)


def check_strength(password: str) -> None:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InvalidError(
            gettext(
                "A password has %(shortest)s to %(longest)s characters.",
                shortest=SHORTEST_PASSWORD,
                longest=LONGEST_PASSWORD,
            )
        )


def hashed(password: str) -> str:
    with _hashing:
        return _hasher.hash(_as_typed_anywhere(password))


def verify(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash as with one, so timing does not tell whether an account exists."""
    against = password_hash or _decoy()
    with _hashing:
        try:
            return _hasher.verify(against, _as_typed_anywhere(password))
        except VerificationError:
            return False


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _as_typed_anywhere(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


@functools.cache
def _decoy() -> str:
    return hashed(secrets.token_urlsafe())
