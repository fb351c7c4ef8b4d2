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
            tables[kind] = table[chosen]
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


def charts(drawing: Drawing) -> list[Chart]:
    """In reading order, figure by figure. Raises ValueError if the description and its numbers do not fit."""
    block = _Block(drawing.data)
    panels = sorted(drawing.panels, key=lambda panel: (panel.figure, panel.place))
    return [_chart(panel, block) for panel in panels]


class _Block:
    def __init__(self, data: str) -> None:
        numbers = np.frombuffer(binascii.a2b_base64(data), "<f8")
        self._numbers = np.where(abs(numbers) < 1e150, numbers, np.nan)
        self._unread = len(numbers)

    def table(self, rows: Rows, width: int) -> Table:
        self._unread -= rows.count * width
        if self._unread < 0:
            raise ValueError("the tables overlap")
        return self._numbers[rows.start : rows.start + rows.count * width].reshape(rows.count, width)


def _chart(panel: Panel, block: _Block) -> Chart:
    pieces: dict[SeriesType, list[Table]] = {}
    images = []
    for place, series in enumerate(panel.series):
        table = block.table(series.rows, width := len(COLUMNS[series.type]))
        if series.type == "image":
            images.append((series, table.reshape(series.shape)))
            continue
        if series.type not in ("line", "area", "guide"):
            table = table[~np.isnan(table.sum(axis=1))]
        # A last row of NaN keeps one line from running on into the next.
        piece = np.full((len(table) + (series.type in ("line", "area")), width + 1), np.nan)
        piece[: len(table), :width], piece[:, SERIES] = table, place
        pieces.setdefault(series.type, []).append(piece)
    marks = Marks({kind: np.concatenate(tables) for kind, tables in pieces.items()})
    return Chart(panel, marks, tuple(images), (block.table(panel.x.calendar, 2), block.table(panel.y.calendar, 2)))
