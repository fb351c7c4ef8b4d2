"""A series as it is found in a figure, and the geometry that all kinds of artist share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.path import Path

from sandbox.drawing import COLUMNS, SeriesType
from sandbox.inside.plots.looks import Look, Table

_BREAK = np.full((1, 2), np.nan)
_DEPTH = np.array([0.37, 0.61])


@dataclass(eq=False)
class FoundSeries:
    type: SeriesType
    table: Table
    look: Look | None = None
    artist: object = None
    """The artist or container that draws all of it."""
    parts: list[Any] = field(default_factory=list)
    """The artist of each row, where each has its own."""
    keys: dict[str, Any] = field(default_factory=dict)
    """Further fields of `sandbox.drawing.Series`."""

    @property
    def colours(self) -> Table | None:
        return self.table[:, -1] if COLUMNS[self.type][-1] == "colour" else None

    def places(self, axis: int) -> Table:
        """Returns the series' coordinates along the x-axis (0) or the y-axis (1)."""
        if self.type in ("bars", "box", "outliers"):
            return self.table[:, 0].compress(self.table[:, 1] == axis)
        if self.type in ("guide", "band"):
            return self.table[:, [axis, axis + 2]].ravel()
        return np.empty(0) if self.type in ("image", "pie") else self.table[:, axis]


def numbers(values: Any) -> Table:
    """Returns the values as floats, with NaN for those that are masked."""
    filled: Table = np.ma.filled(np.ma.asarray(values, float), np.nan)
    return filled


def table_of(*columns: Any) -> Table:
    return np.column_stack(np.broadcast_arrays(*map(numbers, columns)))


def joined(pieces: Iterable[Table]) -> Table:
    """Joins the pieces into one line, with a break between each and the next."""
    return np.concatenate([np.empty((0, 2)), *(part for piece in pieces for part in (piece, _BREAK))])[:-1]


def outline(path: Path) -> Table:
    """Returns the path's vertices, with each ring closed and a break before each new piece."""
    vertices = numbers(path.vertices).copy()
    if path.codes is None or not len(vertices):
        return vertices
    codes = np.asarray(path.codes)
    starts = np.union1d([0], np.flatnonzero(codes == Path.MOVETO))
    ends = np.flatnonzero(codes == Path.CLOSEPOLY)
    vertices[ends] = vertices[starts[np.searchsorted(starts, ends, side="right") - 1]]
    return np.insert(vertices, starts[1:], np.nan, axis=0)


def flattened(points: Any) -> Table:
    """Projects three-dimensional points from one fixed side, whichever way the program has turned its axes."""
    table = numbers(points).reshape(-1, 3)
    return numbers(table[:, :2] + table[:, 2:] * _DEPTH)
