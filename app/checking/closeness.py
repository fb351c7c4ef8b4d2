"""Decides whether an inspected number equals the solution's. Numbers are compared relative to their size."""

import cmath
import decimal
import math
import struct
from fractions import Fraction
from functools import cached_property

from app.checking.noise import LARGEST_NOISE, Noise
from app.checking.value_text import numbers_in
from sandbox.observations import Cell, Value

_DOUBLE = 1e-9
_SINGLE = 4e-6
_DECIMAL = Fraction(1, 10**20)
_SMALL_SINGLE = 1e-2
_ABOUT_AN_EXACT_ZERO = 1e-12
_LARGEST_COUNT = 1e12
_LARGEST_SINGLE_COUNT = 2**22
_MOST_DIGITS = 4000
_SINGLE_TO_DOUBLE = 2**29  # how much larger the rounding errors of a float32 are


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


def as_exact(cell: Cell) -> Fraction | None:
    """The value of an int, or of a finite Decimal or Fraction."""
    if not isinstance(cell, Value):
        return Fraction(cell) if type(cell) is int else None
    try:
        if cell.kind == "number" and cell.type == "Fraction":
            numerator, _, denominator = cell.text.partition("/")
            return Fraction(int(numerator), int(denominator or 1))
        if cell.kind == "number" and cell.type == "Decimal" and len(cell.text) < _MOST_DIGITS:
            number = decimal.Decimal(cell.text)
            return Fraction(number) if abs(number.adjusted()) < _MOST_DIGITS else None
    except (ArithmeticError, ValueError):
        pass
    return None


def is_single(cell: Cell) -> bool:
    """A float32 that has been made a float shows it by many digits, all of which a float32 can hold.

    A float such as `0.5 ** 40` has many decimal digits too, but few binary ones.
    """
    if isinstance(cell, Value):
        return cell.single
    if not isinstance(cell, float) or not abs(cell) < 1e38 or float(f"{cell:.10g}") == cell:
        return False
    return as_single(cell) == cell and not (math.frexp(cell)[0] * 2**10).is_integer()


def as_single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


class Closeness:
    def __init__(self, whole: Cell, tolerance: float | None, noise: Noise | None) -> None:
        """`whole` is the solution's value, of which the numbers to be compared are parts."""
        self._whole, self._tolerance, self._noise = whole, (tolerance or 0) * (1 + _DOUBLE), noise

    def same(self, want: Cell, got: Cell, singles: tuple[bool, bool] = (False, False)) -> bool:
        """`singles` says of each whether it comes from an array of single precision."""
        a, b = as_number(want), as_number(got)
        if a is None or b is None:
            return False
        finite = cmath.isfinite(a) and cmath.isfinite(b)
        gap = _size(a - b) if finite else math.inf
        if gap <= self._tolerance and self._tolerance:
            return True
        if isinstance(a, int) and isinstance(b, int):
            return a == b
        if (x := as_exact(want)) is not None and (y := as_exact(got)) is not None:
            # A Decimal that has been divided is rounded, though far less than a float.
            return x == y if x.denominator == y.denominator == 1 else abs(x - y) <= _DECIMAL * abs(x)
        if not finite:
            return a == b or (cmath.isnan(a) and cmath.isnan(b))
        own_single = singles[0] or is_single(want)
        single = own_single or singles[1] or is_single(got)
        if all(_is_count(each, _LARGEST_SINGLE_COUNT if single else _LARGEST_COUNT) for each in (a, b)):
            return a == b
        if single and self._same_singles(a, gap, 1 if own_single else _SINGLE_TO_DOUBLE):
            return True
        if gap <= _DOUBLE * _size(a) or (a == 0 and gap <= _ABOUT_AN_EXACT_ZERO * self._scale):
            return True
        parts, noise = ((a.real, b.real), (a.imag, b.imag)), self._noise
        return noise is not None and all(abs(x - y) <= _DOUBLE * _size(a) or noise.hides(x, y) for x, y in parts)

    def _same_singles(self, want: complex, gap: float, coarser: float) -> bool:
        """`coarser` is how much larger the rounding errors of single precision are than the solution's own.

        A small number may be the difference of larger ones and carry their errors, but a tiny real value does not.
        """
        size, noise = _size(want), self._noise
        if gap <= _SINGLE * size or (gap <= _SINGLE * self._scale and (gap <= _SMALL_SINGLE * size or not size)):
            return True
        if noise is None or gap > max(LARGEST_NOISE, _SINGLE * self._largest):
            return False
        parts = [part for part in (want.real, want.imag) if part] or [0.0]
        is_zero = all(map(noise.is_zero, parts))
        explained = gap <= coarser * max(map(noise.allowance, parts))
        return (gap <= _SINGLE or explained) if is_zero else (explained and gap <= _SINGLE * self._largest)

    @cached_property
    def _largest(self) -> float:
        return max(map(abs, numbers_in(self._whole)), default=0)

    @property
    def _scale(self) -> float:
        """A zero has no size of its own, so it borrows that of the numbers around it, up to 1."""
        return min(1, self._largest or 1)


def _size(number: complex) -> float:
    """As `abs`, which raises an error for the largest complex numbers."""
    return math.hypot(number.real, number.imag)


def _is_count(number: complex, largest: float) -> bool:
    return not number.imag and abs(number) < largest and number.real % 1 == 0
