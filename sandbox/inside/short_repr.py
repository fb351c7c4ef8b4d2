"""Python's own `repr` of a value, or as much of it as fits. Whatever is left out is marked with an ellipsis."""

import math
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from sandbox.protocol import storable

ELLIPSIS = "…"
TEXT_LENGTH = 120
_CELL_LENGTH = 30
_LEAST_ROOM = 24
_WHOLE_DIGITS = 12
_KEPT_DIGITS = 6
_MOST_BITS = 1_000_000

_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
}
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>|$)")
_LINE_BREAK = re.compile(r"\n\s*")
_DECIMAL = re.compile(r"(\d+)\.(\d+)")


def short_repr(value: Any, room: int = TEXT_LENGTH) -> str:
    """The text has about `room` characters at most. A float is never cut, since its last digits may be its exponent."""
    return storable(_repr(value, room, ()))


def cell_text(value: Any, *, quoted: bool = True) -> str:
    """A value as one cell of an array or, without `quoted`, of a table, where pandas leaves texts bare."""
    if isinstance(value, float | complex | np.inexact):
        return _DECIMAL.sub(_fewer_decimals, str(value))
    if isinstance(value, str):
        is_legible = value and value[: _CELL_LENGTH + 1].isprintable() and value == value.strip()
        return _cut(value, _CELL_LENGTH) if is_legible and not quoted else short_repr(str(value), _CELL_LENGTH)
    if isinstance(value, np.bytes_):
        return short_repr(bytes(value), _CELL_LENGTH)
    if type(value) in (*_BRACKETS, int, bytes, np.ndarray) or is_pandas(value):
        return short_repr(value, _CELL_LENGTH)
    return storable(_cut(_on_one_line(str(value)), _CELL_LENGTH))


def is_pandas(value: object) -> bool:
    """Whether the value is a DataFrame or a Series. Light templates have not loaded pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _repr(value: Any, room: int, around: tuple[int, ...]) -> str:
    """`around` has the ids of the containers that the value lies in, since a list can hold itself."""
    kind = type(value)
    if kind is float or (kind is int and value.bit_length() <= 64):
        return repr(value)
    enough = max(room, _LEAST_ROOM)
    if kind in (str, bytes):
        return repr(value[:enough]) + ELLIPSIS * (len(value) > enough)
    if kind is int:
        return _integer(value, enough)
    if isinstance(value, float | complex | np.number):
        return repr(value)
    if kind in _BRACKETS and value:
        return _container(value, room, around)
    if kind is np.ndarray and value.size:
        return _array(value, room, around)
    if is_pandas(value):
        return f"{kind.__name__}({ELLIPSIS})"
    return _cut(_on_one_line(repr(value)), enough)


def _container(value: Any, room: int, around: tuple[int, ...]) -> str:
    opening, closing = _BRACKETS[type(value)]
    if id(value) in around:
        return f"{opening}...{closing}"
    around = (*around, id(value))

    def show_pair(pair: tuple[Any, Any], left: int) -> str:
        key = _repr(pair[0], left, around)
        return f"{key}: {_repr(pair[1], left - len(key), around)}"

    if isinstance(value, dict):
        inside = _joined(value.items(), show_pair, room - 2)
    else:
        inside = _joined(value, lambda item, left: _repr(item, left, around), room - 2)
    comma = "," if isinstance(value, tuple) and len(value) == 1 else ""
    return f"{opening}{inside}{comma}{closing}"


def _array(array: Any, room: int, around: tuple[int, ...]) -> str:
    """NumPy's own `repr` would round to eight decimals without saying so."""

    def show(part: Any, left: int, axes: int) -> str:
        if axes:
            return f"[{_joined(part, lambda item, rest: show(item, rest, axes - 1), left - 2)}]"
        return _repr(part, left, around) if array.dtype == object else cell_text(part)

    is_usual = array.dtype in (float, int, bool, complex)
    cells = show(array[()], room - len("array()"), array.ndim) if room > 0 else ELLIPSIS
    return f"array({cells})" if is_usual else f"array({cells}, dtype={array.dtype})"


def _joined(items: Iterable[Any], show: Callable[[Any, int], str], room: int) -> str:
    texts = []
    for item in items:
        if room <= 0:
            texts.append(ELLIPSIS)
            break
        texts.append(show(item, room))
        room -= len(texts[-1]) + len(", ")
    return ", ".join(texts)


def _integer(value: int, room: int) -> str:
    """Python refuses to write out a very long integer, so only its first digits are worked out."""
    if value.bit_length() > _MOST_BITS:
        return ELLIPSIS
    surplus = int(value.bit_length() * math.log10(2)) - room - 2
    if surplus <= 0:
        return _cut(repr(value), room)
    return _cut(f"{'-' * (value < 0)}{abs(value) // 10**surplus}", room)


def _fewer_decimals(number: re.Match[str]) -> str:
    """Digits are dropped and never rounded, so those that remain are Python's own."""
    whole, decimals = number.groups()
    significant = len((whole + decimals).lstrip("0"))
    kept = max(2, len(decimals) - significant + _KEPT_DIGITS)
    if significant <= _WHOLE_DIGITS or kept >= len(decimals):
        return number[0]
    return f"{whole}.{decimals[:kept]}{ELLIPSIS}"


def _on_one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", _ADDRESS.sub("", text))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + ELLIPSIS
