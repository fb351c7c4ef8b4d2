"""A panel's series as NumPy tables. A learner's come from their program, so nothing about them is taken on trust."""

import binascii
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.drawing import COLUMNS, Axis, Drawing, Panel, Rows, Series, SeriesType

Table = NDArray[np.float64]

COLOUR, SERIES = -2, -1
"""The last two columns of a table of marks, if they have a colour each."""
_COLOURS = 2**24
_PATHS = ("line", "errors", "area")
_LARGEST = 1e150  # so that products do not overflow


@dataclass(frozen=True)
class Marks:
    """A table for each type, with the columns of `sandbox.drawing.COLUMNS` and then the place of the series."""

    tables: Mapping[SeriesType, Table]

    def __getitem__(self, kind: SeriesType) -> Table:
        return self.tables[kind] if kind in self.tables else np.empty((0, len(COLUMNS[kind]) + 1))

    def has(self, *kinds: SeriesType) -> bool:
        return any(len(self[kind]) for kind in kinds)

    def of(self, *kinds: SeriesType) -> Table:
        """The marks of types that have the same columns."""
        tables = [self[kind] for kind in kinds if self.has(kind)] or [self[kinds[0]]]
        return tables[0] if len(tables) == 1 else np.concatenate(tables)

    def named(self, names: Iterable[tuple[int, int | None]]) -> "Marks":
        """Those that a legend's entry stands for."""
        names = list(names)
        whole = [series for series, colour in names if colour is None]
        coloured = [series * _COLOURS + colour % _COLOURS for series, colour in names if colour is not None]
        tables = {}
        for kind, table in self.tables.items():
            chosen = np.isin(table[:, SERIES], whole)
            if coloured and COLUMNS[kind][-1] == "colour":
                chosen |= np.isin(table[:, SERIES] * _COLOURS + table[:, COLOUR], coloured)
            tables[kind] = table if chosen.all() else table.T.compress(chosen, axis=1).T
        return Marks(tables)


@dataclass(frozen=True, eq=False)
class Chart:
    """A panel with its numbers."""

    panel: Panel
    marks: Marks
    images: tuple[tuple[Series, Table], ...]
    calendars: tuple[Table, Table]

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return self.panel.x, self.panel.y

    @property
    def size(self) -> int:
        return sum(series.rows.count for series in self.panel.series)


def pieces_of(table: Table) -> NDArray[np.intp]:
    """The first row of each unbroken piece of a line or an outline, and the row after its last."""
    drawn = np.isfinite(table[:, 0] + table[:, 1])
    return np.flatnonzero(np.diff(drawn, prepend=False, append=False)).reshape(-1, 2)


def charts(drawing: Drawing) -> list[Chart]:
    """In reading order, figure by figure. Raises ValueError if the description and its numbers do not fit."""
    block = _Block(drawing.data)
    panels = sorted(drawing.panels, key=lambda panel: (panel.figure, panel.place))
    return [_chart(panel, block) for panel in panels]


class _Block:
    def __init__(self, data: str) -> None:
        self._numbers = np.frombuffer(binascii.a2b_base64(data), "<f8")
        if len(self._numbers) and max(np.fmax.reduce(self._numbers), -np.fmin.reduce(self._numbers)) > _LARGEST:
            self._numbers = np.where(abs(self._numbers) > _LARGEST, np.nan, self._numbers)
        self._unread = len(self._numbers)

    def table(self, rows: Rows, width: int) -> Table:
        self._unread -= rows.count * width
        if self._unread < 0:
            raise ValueError("the tables overlap")
        return self._numbers[rows.start : rows.start + rows.count * width].reshape(rows.count, width)


def _chart(panel: Panel, block: _Block) -> Chart:
    pieces: dict[SeriesType, list[tuple[int, Table]]] = {}
    images = []
    for place, series in enumerate(panel.series):
        table = block.table(series.rows, len(COLUMNS[series.type]))
        if series.type == "image":
            images.append((series, table.reshape(series.shape)))
        elif series.type in (*_PATHS, "guide", "band") or not np.isnan(table).any():
            pieces.setdefault(series.type, []).append((place, table))
        else:
            pieces.setdefault(series.type, []).append((place, table[~np.isnan(table).any(axis=1)]))
    marks = Marks({kind: _joined(tables, gap=kind in _PATHS) for kind, tables in pieces.items()})
    return Chart(panel, marks, tuple(images), (block.table(panel.x.calendar, 2), block.table(panel.y.calendar, 2)))


def _joined(pieces: list[tuple[int, Table]], *, gap: bool) -> Table:
    """A `gap`, which is a row of NaN, keeps one line from running on into the next."""
    shape = sum(len(table) + gap for _, table in pieces), pieces[0][1].shape[1] + 1
    joined, start = np.empty(shape, order="F"), 0  # column by column, as it is read
    for place, table in pieces:
        end = start + len(table)
        joined[start:end, :-1], joined[end : end + gap, :-1], joined[start : end + gap, SERIES] = table, np.nan, place
        start = end + gap
    return joined
