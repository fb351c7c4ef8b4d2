"""What the text of a line tells about which variables it can change."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.inside.snapshots import IMMUTABLE

_NAME = re.compile(r"\.?[^\W\d]\w*")
"""An attribute keeps its dot, so that it is not taken for a variable."""
_HARMLESS_WORDS = frozenset(
    {"if", "elif", "else", "for", "in", "while", "and", "or", "not", "is", "pass", "True", "False", "None"}
    | {"abs", "float", "int", "len", "max", "min", "range", "round", "str"}
)


@dataclass(frozen=True)
class Line:
    names: frozenset[str] = frozenset()
    is_arithmetic: bool = False
    """It names only numbers, texts and the like, and so changes no object in place."""


def describe(text: str, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Line:
    """`own` and `shared` are the local and global variables as they are before the line runs."""

    def is_harmless(name: str) -> bool:
        scope = own if name in own else shared
        return type(scope[name]) in IMMUTABLE if name in scope else name in _HARMLESS_WORDS

    names = _names_in(text)
    return Line(names, all(map(is_harmless, names)))


@functools.cache
def _names_in(text: str) -> frozenset[str]:
    return frozenset(_NAME.findall(text))
