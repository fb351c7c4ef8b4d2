"""Lays the marks of two panels over one another, in the same units."""

from dataclasses import dataclass

import numpy as np

from app.checking.plots import bands, ticks, units
from app.checking.plots.marks import Chart, Marks, Table
from app.checking.plots.rulers import Frame, Ruler, nearest
from app.checking.plots.units import Side
from app.text.messages import Message, gettext
from app.text.wording import quote
from sandbox.drawing import SeriesType

_FREE: tuple[SeriesType, ...] = ("points", "markers", "line", "errors", "area", "guide", "band")
_LINED_UP: tuple[SeriesType, ...] = ("bars", "box", "outliers")
_VALUES = {"bars": slice(2, 4), "box": slice(2, 7), "outliers": slice(2, 3)}

TURN = 4
"""A column that bars gain here: how many stand before each in its group."""


@dataclass(frozen=True)
class Scene:
    want: Marks
    got: Marks
    frame: Frame


def overlay(want: Chart, got: Chart) -> Scene | Message:
    """A sentence if their axes differ in a way that leaves no data to compare."""
    if want.panel.projection != got.panel.projection:
        if (projection := want.panel.projection) == "rectilinear":
            return gettext("The plot should have ordinary axes.")
        return gettext("The plot should have axes with the projection %(projection)s.", projection=quote(projection))
    if isinstance(x := units.common(want, got, 0), Message):
        return x
    if isinstance(y := units.common(want, got, 1), Message):
        return y
    grouped = any(ticks.has_bar_groups(chart) for chart in (want, got))
    wanted, theirs = _converted(want, (x.want, y.want), grouped), _converted(got, (x.got, y.got), grouped)
    _shift_groups(wanted["bars"], theirs["bars"])
    wanted, theirs = _settled(want, wanted), _settled(got, theirs)
    rulers = [Ruler.along("xy"[axis], _coordinates(wanted, axis), show) for axis, show in enumerate((x.show, y.show))]
    for marks in (wanted, theirs):
        _count_turns(marks["bars"], rulers)
    backdrop = bool(want.images) or wanted.has("points", "area", "bars", "box") or _bends(wanted["line"], rulers)
    frame = Frame(rulers[0], rulers[1], wanted.has("points"), backdrop, backdrop or _slopes(wanted["line"], rulers))
    return Scene(
        bands.with_rectangles_as_bands(wanted, theirs, frame),
        bands.with_rectangles_as_bands(theirs, wanted, frame),
        frame,
    )


def _converted(chart: Chart, sides: tuple[Side, Side], grouped: bool) -> Marks:
    tables = {kind: table.copy("F") for kind, table in chart.marks.tables.items()}
    if "bars" in tables:
        tables["bars"] = np.insert(tables["bars"], TURN, 0, axis=1)
    for axis, side in enumerate(sides):
        for kind in tables.keys() & _FREE:
            for column in (axis, axis + 2) if kind in ("guide", "band") else (axis,):
                places = tables[kind][:, column]
                scattered = kind == "points" and chart.axes[axis].categorical  # as in a strip plot
                tables[kind][:, column] = side.convert(np.round(places) if scattered else places)
        for kind in tables.keys() & _LINED_UP:
            table, rows = tables[kind], tables[kind][:, 1] == axis
            places = table[rows, 0]
            if kind == "bars":
                groups = side.settle(ticks.bar_groups(chart, axis, expected=grouped))
                table[rows, TURN] = side.convert(places) - side.convert(groups)
                table[rows, TURN] = np.where(np.isclose(places, groups, 1e-14, 1e-9), 0, table[rows, TURN])
                places = groups
            table[rows, 0] = side.convert(places)
            table[rows, _VALUES[kind]] = sides[1 - axis].convert(table[rows, _VALUES[kind]])
    if "bars" in tables:
        bars = tables["bars"]
        bars[:, 2:4] = np.sort(np.where(np.isnan(bars[:, 2:4]), -np.inf, bars[:, 2:4]))  # a log axis has no zero
    return Marks(tables)


def _settled(chart: Chart, marks: Marks) -> Marks:
    """Error bars go with the bars that they stand on, and bars of no length are left out."""
    if not marks.has("bars"):
        return marks
    bars, before = marks["bars"], chart.marks["bars"]
    axis, order = int(before[0, 1] == 1), np.argsort(before[:, 0])
    places = chart.marks["errors"][:, axis]
    under = order[nearest(places, before[order, 0])]
    on_a_bar = np.isclose(places, before[under, 0], 1e-14, 1e-9)
    marks["errors"][on_a_bar, axis] = bars[under[on_a_bar], 0]
    return Marks({**marks.tables, "bars": bars[bars[:, 2] != bars[:, 3]]})


def _shift_groups(want: Table, got: Table) -> None:
    """Groups at `x` and `x + width` stand for `x` as well as those at `x - width / 2` and `x + width / 2` do."""
    if len(want) and len(got):
        reach = min(abs(want[:, TURN]).max(), abs(got[:, TURN]).max()) and abs(np.r_[want, got][:, TURN]).max()
        places = np.unique(want[:, 0])
        closest = places[nearest(got[:, 0], places)]
        limit = min(reach * (1 + 1e-6), np.diff(places).min(initial=np.inf) / 2)
        got[:, 0] = np.where(abs(closest - got[:, 0]) <= limit, closest, got[:, 0])


def _count_turns(bars: Table, rulers: list[Ruler]) -> None:
    """Until now the column holds each bar's distance from the middle of its group."""
    if len(bars):
        ruler = rulers[int(bars[0, 1] == 1)]
        (groups,) = ruler.keys(bars[:, 0])
        order = np.lexsort((bars[:, TURN], groups))
        starts = np.diff(groups[order], prepend=np.uint64(0)) > 0
        moves = np.cumsum(np.diff(bars[order, TURN], prepend=np.nan) > ruler.tolerance * 1e-3)
        bars[order, TURN] = moves - np.maximum.accumulate(np.where(starts, moves, 0))


def _coordinates(marks: Marks, axis: int) -> Table:
    columns = [*(marks[kind][:, axis] for kind in _FREE), marks["band"][:, axis + 2]]
    for kind in _LINED_UP:
        columns += [ticks.along(marks[kind], axis)[:, 0], ticks.along(marks[kind], 1 - axis)[:, _VALUES[kind]].ravel()]
    return np.concatenate(columns)


def _slopes(lines: Table, rulers: list[Ruler]) -> bool:
    across, up = (abs(np.diff(lines[:, axis])) > rulers[axis].tolerance for axis in (0, 1))
    return bool((across & up).any())


def _bends(lines: Table, rulers: list[Ruler]) -> bool:
    def turns(table: Table) -> bool:
        across, up = (np.diff(table[:, axis]) / rulers[axis].span for axis in (0, 1))
        return bool((abs(across[1:] * up[:-1] - up[1:] * across[:-1]) > 1e-12).any())

    return turns(lines[:100]) or turns(lines)
