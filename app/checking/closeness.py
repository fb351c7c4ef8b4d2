"""Decides whether an inspected number equals the solution's. Numbers are compared relative to their size."""

import cmath
import decimal
import struct
from functools import cached_property

from app.checking.noise import Noise
from app.checking.value_text import numbers_in
from sandbox.observations import Cell, Value

_DOUBLE = 1e-9
_SINGLE = 4e-6
_DECIMAL = decimal.Decimal("1e-20")
_ABOUT_AN_EXACT_ZERO = 1e-12
_LARGEST_COUNT = 1e12


def as_number(cell: Cell) -> complex | None:
    """None for anything else, and for True and False."""
    if isinstance(cell, Value):
        match cell.kind, cell.cells:
            case "number", (float(real), float(imaginary)):
                return complex(real, imaginary) if imaginary else real
        return None
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return None
    return cell if isinstance(cell, float) or cell.bit_length() < 1000 else None


class Closeness:
    def __init__(self, whole: Cell, tolerance: float | None, noise: Noise | None) -> None:
        """`whole` is the solution's value, of which the numbers to be compared are parts."""
        self._whole, self._tolerance, self._noise = whole, (tolerance or 0) * (1 + _DOUBLE), noise

    def same(self, want: Cell, got: Cell, *, single: bool) -> bool:
        """`single` says that one of them comes from an array of single precision."""
        a, b = as_number(want), as_number(got)
        if a is None or b is None:
            return False
        if not (cmath.isfinite(a) and cmath.isfinite(b)):
            return a == b or (cmath.isnan(a) and cmath.isnan(b))
        if (gap := abs((a - b) / 2) * 2) <= self._tolerance and (gap or self._tolerance):
            return True
        if isinstance(want, Value) and isinstance(got, Value) and want.type == got.type in ("Decimal", "Fraction"):
            return want.text == got.text or _same_decimals(want.text, got.text)
        if isinstance(a, int) and isinstance(b, int):
            return a == b
        if single or any(cell.single if isinstance(cell, Value) else _was_single(cell) for cell in (want, got)):
            about_zero = (
                gap <= _SINGLE and self._noise is not None and self._noise.is_zero(abs(a) * (a.real >= 0 or -1))
            )
            return about_zero or gap <= _SINGLE * max(abs(a), self._scale)
        if _is_count(a) and _is_count(b):
            return a == b
        if gap <= _DOUBLE * abs(a) or (a == 0 and gap <= _ABOUT_AN_EXACT_ZERO * self._scale):
            return True
        parts = ((a.real, b.real), (a.imag, b.imag))
        return self._noise is not None and all(
            abs(x - y) <= _DOUBLE * abs(a) or self._noise.hides(x, y) for x, y in parts
        )

    @cached_property
    def _scale(self) -> float:
        """A zero has no size of its own, so it borrows that of the numbers around it, up to 1."""
        return min(1, max(map(abs, numbers_in(self._whole)), default=0) or 1)


def _is_count(number: complex) -> bool:
    return not number.imag and abs(number) < _LARGEST_COUNT and number.real % 1 == 0


def _was_single(cell: Cell) -> bool:
    """A float32 that has been made a float shows it by many digits, all of which a float32 can hold."""
    if not isinstance(cell, float) or abs(cell) > 1e38 or float(f"{cell:.10g}") == cell:
        return False
    return as_single(cell) == cell


def as_single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def _same_decimals(want: str, got: str) -> bool:
    try:
        return abs(decimal.Decimal(want) - decimal.Decimal(got)) <= _DECIMAL * abs(decimal.Decimal(want))
    except ArithmeticError:  # fractions, which are always in their lowest terms
        return False
