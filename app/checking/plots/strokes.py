"""Decides whether two lines look the same although they pass through other points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.checking.plots.marks import Table
from app.checking.plots.rulers import Frame

# Lengths here are shares of the extent of the solution's data.
_PIXEL = 0.002
_SHORTEST_GUIDE = 0.02
_SMOOTH = 20  # a curve through this many points may stand for a formula


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Table
    tolerance: float
    endless: bool = False

    @classmethod
    def of(cls, table: Table, frame: Frame) -> "Stroke":
        points = np.array([(table[:, axis] - frame[axis].low) / frame[axis].span for axis in (0, 1)]).T
        return cls(points, 4 * max(ruler.tolerance / ruler.span for ruler in (frame.x, frame.y)))

    @classmethod
    def of_guide(cls, guide: Table, frame: Frame) -> "Stroke":
        across = np.array([[frame.x.low, frame.y.low], [frame.x.low + frame.x.span, frame.y.low + frame.y.span]])
        through = guide[:4].reshape(2, 2)
        stroke = cls.of(np.where(np.isnan(through), across, through), frame)
        return cls(stroke.points, stroke.tolerance, endless=True)

    @cached_property
    def ends(self) -> Table | None:
        """None unless it is straight. A line over unsorted values runs to and fro between its ends."""
        longer = self.points[:, max((0, 1), key=lambda axis: np.ptp(self.points[:, axis]))]
        ends = self.points[[longer.argmin(), longer.argmax()]]
        straight = np.ptp(longer) > 0 and abs(_beside_and_along(self.points, ends)[0]).max() <= self.tolerance
        return ends if straight else None

    @property
    def length(self) -> float:
        return np.inf if self.endless else 0 if self.ends is None else float(np.hypot(*np.diff(self.ends, axis=0)[0]))

    @property
    def beside_axis(self) -> int | None:
        """The axis that it runs beside, if it is straight and does."""
        if self.ends is None:
            return None
        return next((axis for axis in (0, 1) if np.ptp(self.ends[:, 1 - axis]) <= self.tolerance), None)


def stands_for(got: Stroke, want: Stroke, frame: Frame, *, is_guide: bool) -> bool:
    """`is_guide` says that `want` only marks a level, so that its ends do not matter."""
    if want.ends is None or got.ends is None:
        return want.ends is None and got.ends is None and _same_curve(want, got)
    beside, along = _beside_and_along(got.ends, want.ends)
    if (abs(beside) > want.tolerance * (1 + 2 * abs(along))).any():
        return False
    start, end = (-np.inf, np.inf) if got.endless else np.sort(along)
    slack = want.tolerance / want.length
    if want.endless or (is_guide and 2 in (len(want.points), len(got.points))):
        return got.length >= _SHORTEST_GUIDE
    if abs(start) <= slack and abs(end - 1) <= slack:
        return True
    # A fitted line is the same line wherever it ends. A straight line that is itself the data is not.
    if not frame.has_backdrop or (want.beside_axis is not None and not is_guide):
        return False
    return bool((start <= slack and end >= 1 - slack) or (frame.has_points and min(end, 1) - max(start, 0) >= 0.5))


def _beside_and_along(points: Table, ends: Table) -> tuple[Table, Table]:
    """How far each point lies to the side of a line, and how far along it as a share of its length."""
    (x, y), (across, up) = (points - ends[0]).T, ends[1] - ends[0]
    square = across**2 + up**2
    return (y * across - x * up) / np.sqrt(square), (x * across + y * up) / square


def _same_curve(want: Stroke, got: Stroke) -> bool:
    """Walks both from end to end, and compares where they are after the same share of the way."""
    counts = len(want.points), len(got.points)
    for theirs in (got.points, got.points[::-1]):
        if counts[0] != counts[1] and abs(want.points[[0, -1]] - theirs[[0, -1]]).max() <= want.tolerance:
            tolerance = _PIXEL if min(counts) >= _SMOOTH else want.tolerance
            if max(_furthest_from(want.points, theirs), _furthest_from(theirs, want.points)) <= tolerance:
                return True
    return False


def same_outline(want: Stroke, got: Stroke) -> bool:
    """As for curves, but either ring may start anywhere and run either way."""
    for end in (np.min, np.max):
        if abs(end(want.points, axis=0) - end(got.points, axis=0)).max() > _PIXEL:
            return False
    counts = len(want.points), len(got.points)
    tolerance = _PIXEL if counts[0] != counts[1] and min(counts) >= 2 * _SMOOTH else want.tolerance
    own, other = (_from_a_corner(each.points, want.tolerance) for each in (want, got))
    return any(max(_furthest_from(own, ring), _furthest_from(ring, own)) <= tolerance for ring in (other, other[::-1]))


def _from_a_corner(ring: Table, tolerance: float) -> Table:
    """The ring from the lowest of its leftmost points round to that point again."""
    leftmost = ring[:, 0] <= ring[:, 0].min() + tolerance
    start = int(np.where(leftmost, ring[:, 1], np.inf).argmin())
    return np.concatenate([ring[start:], ring[: start + 1]])


def _furthest_from(points: Table, curve: Table) -> float:
    own, other = _shares_of_the_way(points), _shares_of_the_way(curve)
    return max(float(abs(points[:, axis] - np.interp(own, other, curve[:, axis])).max()) for axis in (0, 1))


def _shares_of_the_way(points: Table) -> Table:
    way: Table = np.cumsum(np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T))
    return way / (way[-1] or 1)
