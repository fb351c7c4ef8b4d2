"""What a cell holds, as far as its text shows in any language."""

import re
import unicodedata

# Spreadsheets mark a cell as text with an apostrophe, and some exports do so as ="0123".
_TEXT_MARK = re.compile(r"""^'(?=[\d=+@-])|^="(.*)"$""")
_NOTHING = {"_", "-", "--", "n/a", "#n/a", "null", "nan"}
_ADDRESS = re.compile(r"[^@\s,;|]+@[^@\s,;|]+")
_NUMBER = re.compile(r"[A-Za-z]{0,4}-?\d[\d/-]*[A-Za-z]{0,4}\d*")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?\b|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}\b")
_SIGNS_IN_NAMES = " ,.-'\u2019\u00b7\u30fb\u200c()"


def as_name(cell: str) -> str:
    """Nan and Null are names too."""
    text = _TEXT_MARK.sub(r"\1", cell).strip()
    return "" if text.lower() in _NOTHING and not text.isalpha() else text


def as_detail(cell: str) -> str:
    """A number, an address or a username."""
    text = as_name(cell).removeprefix("#")  # Brightspace's mark for text
    text = re.sub(r"^(\d+)\.0$", r"\1", text)  # from a program that took the column for quantities
    return "" if text.lower() in _NOTHING else text


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(_DATE.match(text))


def is_number(text: str) -> bool:
    """As registrars give them out, which may be with a few letters."""
    return len(text) < 30 and bool(_NUMBER.fullmatch(text)) and not is_date(text)


def is_number_or_address(cell: str) -> bool:
    return is_address(cell) or is_number(as_detail(cell))


def is_name(text: str) -> bool:
    is_spelt = all(sign in _SIGNS_IN_NAMES or unicodedata.category(sign)[0] in "LM" for sign in text)
    # One small word is a username, and one capital is a section or a grade.
    return is_spelt and not (text.isascii() and " " not in text and (text.islower() or len(text) < 2))
