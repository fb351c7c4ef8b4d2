"""Decides which places in a panel are the same, in a time that grows in step with their number."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.checking.plots.marks import Table

Keys = NDArray[np.uint64]
"""Equal for things that are in the same place, and 0 for what cannot be drawn."""

_PRECISION = 1e-6
_SINGLE_PRECISION = 2e-7


@dataclass(frozen=True)
class Ruler:
    """One direction, measured by the solution's data."""

    name: str
    low: float
    span: float
    tolerance: float
    show: Callable[[float], str]

    @classmethod
    def along(cls, name: str, values: Table, show: Callable[[float], str]) -> "Ruler":
        low, high = (float(end.reduce(values, where=np.isfinite(values), initial=np.nan)) for end in (np.fmin, np.fmax))
        low, high = (0, 0) if np.isnan(low) else (low, high)
        size = max(abs(low), abs(high))
        span = high - low if high - low > 1e-13 * size else size or 1
        # Data that went through float32 is off in proportion to its size, but neighbours must stay apart.
        single = min(_SINGLE_PRECISION * size, 1e-4 * span, 0.1 * span / max(1, len(values)))
        return cls(name, low, span, max(_PRECISION * span, single, 1e-14 * size), show)

    def agrees(self, want: Table, got: Table) -> bool:
        if len(want) != len(got) or (abs(want[:8] - got[:8]) > self.tolerance).any():
            return False
        return not (abs(want - got) > self.tolerance).any() and np.array_equal(np.isnan(want), np.isnan(got))

    def keys(self, *columns: Table) -> list[Keys]:
        """Values get one key if only steps within the tolerance lie between them."""
        values = np.concatenate(columns)
        drawable = np.isfinite(values)
        order = np.argsort(np.where(drawable, values, np.inf))  # NumPy sorts many times slower if there is a NaN
        keys = np.empty(len(values), np.uint64)
        keys[order] = np.cumsum(np.diff(values[order], prepend=-np.inf) > self.tolerance)
        keys[~drawable] = 0
        return np.split(keys, np.cumsum([len(column) for column in columns[:-1]], dtype=int))


@dataclass(frozen=True)
class Frame:
    """What comparing some of a panel's marks needs to know of the whole panel."""

    x: Ruler
    y: Ruler
    has_points: bool
    has_backdrop: bool
    """There is other data than straight lines, so that such a line is something to hold the data against."""
    may_have_levels: bool
    """There is a backdrop or a sloping line, so that a line beside an axis may only mark a level."""

    def __getitem__(self, axis: int) -> Ruler:
        return self.y if axis else self.x

    def keys(self, *tables: Table) -> list[Keys]:
        """For tables that start with x and y."""
        xs, ys = (self[axis].keys(*(table[:, axis] for table in tables)) for axis in (0, 1))
        return [np.where((x > 0) & (y > 0), x << np.uint64(32) | y, 0) for x, y in zip(xs, ys, strict=True)]

    def agree(self, want: Table, got: Table) -> bool:
        """Whether they are the same row for row, as most right answers are."""
        return all(self[axis].agrees(want[:, axis], got[:, axis]) for axis in (0, 1))

    def show(self, point: Table) -> str:
        return f"({self.x.show(point[0])}, {self.y.show(point[1])})"


def combined(*keys: Keys) -> Keys:
    """One key for several together. It is a hash, and two of a million agree by chance once in ten million times."""
    mixed = np.zeros(len(keys[0]), np.uint64)
    for part in keys:
        mixed = (mixed + part) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed


def distinct(keys: Keys) -> Keys:
    ordered = np.sort(keys)
    return ordered[np.diff(ordered, prepend=np.uint64(0)) > 0]


def lacking(keys: Keys, among: Keys) -> NDArray[np.bool_]:
    """For each key, whether it stands for something that is not among the others."""
    own, others = distinct(keys), distinct(among)
    absent = own[_missing(own, others)]
    if len(absent) in (0, len(own)):
        return (keys > 0) & bool(len(absent))
    return ~_missing(keys, absent)


def _missing(keys: Keys, ordered: Keys) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.ones(len(keys), bool)
    missing: NDArray[np.bool_] = ordered[np.searchsorted(ordered, keys).clip(max=len(ordered) - 1)] != keys
    return missing


def nearest(values: Table, ordered: Table) -> NDArray[np.intp]:
    """For each value, the place of the closest in `ordered`."""
    return np.searchsorted((ordered[1:] + ordered[:-1]) / 2, values)
