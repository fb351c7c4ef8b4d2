"""Reads the tick labels that a program chose, and finds which marks stand at each."""

import contextlib
import datetime
import re
from dataclasses import dataclass

import numpy as np

from app.checking.compare import NUMBER
from app.checking.numbers import Number
from app.checking.plots.marks import SERIES, Chart, Table
from app.checking.plots.rulers import nearest

EPOCH = datetime.datetime(1970, 1, 1)
_QUARTER = re.compile(r"(\d{4})-?Q([1-4])", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?", re.ASCII)


@dataclass(frozen=True)
class Ticks:
    places: Table
    texts: list[str]
    numbers: Table | None
    """What the texts say, if they are all numbers or all dates."""
    dates: bool
    name_marks: bool
    """Whether they name the marks. Otherwise they only dress an axis of numbers."""
    thinned: bool = False
    """The marks stand at 0, 1, 2... and only some have a label."""

    @property
    def period_days(self) -> int:
        """The longest month or quarter, if that is what the texts name."""
        if self.dates and all(map(_QUARTER.fullmatch, self.texts)):
            return 92
        return 31 if self.dates and all(len(text) == len("2024-01") for text in self.texts) else 0

    def nearest(self, values: Table) -> Table:
        return np.round(values) if self.thinned else self.places[nearest(values, self.places)]


def words(text: str) -> str:
    """A text without the differences that do not matter in a figure."""
    plain = " ".join(text.casefold().split())
    number = _as_number(plain)
    return plain if number is None else repr(number)


def read(chart: Chart, axis: int) -> Ticks | None:
    """Those beside the data. None if there are none, or if they are the numbers that would stand there anyway."""
    ticks = sorted({place: text.strip() for place, text in chart.axes[axis].ticks if abs(place) < 1e150}.items())
    ticks = [(place, text) for place, text in ticks if text]
    spots, discrete = _spots(chart, axis)
    if not ticks or not len(spots):
        return None
    places = np.array([place for place, _ in ticks])
    reach = np.diff(places).min() / 2 if len(places) > 1 else 0.5
    closest = nearest(spots, places)
    gaps = abs(places[closest] - spots)
    if discrete:
        used = np.unique(closest)
        thinned = (
            1 < len(used) <= spots.max() and _count_from_zero(spots.round(9)) and not (places % 1).any() and reach >= 1
        )
        name_marks = not thinned and bool((gaps < reach).all()) and _one_bar_to_a_tick(chart, axis, places)
    else:
        used = np.flatnonzero((places > spots.min() - reach) & (places < spots.max() + reach))
        # pandas draws a line over names at 0, 1, 2... and labels only some of them.
        counted = _count_from_zero(spots)
        thinned = counted and 1 < len(used) <= spots.max() and not (places[used] % 1).any()
        name_marks = bool((gaps < 1e-6 * reach).all() or (counted and (places[used] % 1 == 0).all()))
    places, texts = places[used], [ticks[place][1] for place in used]
    categorical = chart.axes[axis].categorical
    if not texts or (not categorical and all(map(_is_own_label, places, texts))):
        return None
    for dates, parse in ((False, _as_number), (True, _as_day)):
        if None not in (numbers := [parse(text) for text in texts]):
            return Ticks(places, texts, np.array(numbers, float), dates, name_marks or categorical or thinned, thinned)
    return Ticks(places, texts, None, False, name_marks or categorical, thinned)


def places_of_marks(chart: Chart, axis: int) -> Table:
    """In rising order, each once."""
    spots, discrete = _spots(chart, axis)
    return np.unique(spots.round(9) if discrete else spots)


def _count_from_zero(spots: Table) -> bool:
    return bool(spots.min() == 0 and (spots % 1 == 0).all() and len(np.unique(spots)) == spots.max() + 1)


def has_bar_groups(chart: Chart) -> bool:
    return any(
        not np.allclose(bar_groups(chart, axis), along(chart.marks["bars"], axis)[:, 0], 1e-14, 1e-9) for axis in (0, 1)
    )


def bar_groups(chart: Chart, axis: int, *, expected: bool = False) -> Table:
    """For each bar along an axis, the middle of its group. Bars that stand side by side for one value form a group.

    Where groups are `expected`, they need neither a tick nor a gap between them.
    """
    bars = along(chart.marks["bars"], axis)
    centres, lengths = bars[:, 0], np.unique(bars[:, SERIES], return_counts=True)[1]
    if len(lengths) < 2 or lengths.min() != lengths.max() or lengths[0] < 2:
        return centres
    grid = centres.reshape(len(lengths), -1)
    middles = (grid.min(axis=0) + grid.max(axis=0)) / 2
    apart = np.diff(np.sort(middles)).min()
    offsets = np.sort((grid - middles)[:, 0])
    if np.ptp(grid - middles, axis=1).max() > 1e-6 * apart:
        return centres
    ticks = np.sort([place for place, _ in chart.axes[axis].ticks])
    at_ticks = len(ticks) and (abs(ticks[nearest(middles, ticks)] - middles) < 1e-6 * apart).all()
    set_off = apart - np.ptp(offsets) > np.diff(offsets).max() + 1e-6 * apart
    return np.tile(middles, len(lengths)) if set_off or at_ticks or (expected and np.ptp(offsets) < apart) else centres


def along(table: Table, axis: int) -> Table:
    """The bars or boxes that are lined up along this axis."""
    return table.compress(table[:, 1] == axis, axis=0)


def _spots(chart: Chart, axis: int) -> tuple[Table, bool]:
    """Where the marks stand, and whether they are bars or boxes."""
    bars, boxes = along(chart.marks["bars"], axis), along(chart.marks["box"], axis)
    if len(bars) or len(boxes):
        return np.concatenate([bar_groups(chart, axis)[bars[:, 2] != bars[:, 3]], boxes[:, 0]]), True
    spots = np.concatenate([chart.marks[kind][:, axis] for kind in ("points", "line", "area")])
    return spots[~np.isnan(spots)], False


def _one_bar_to_a_tick(chart: Chart, axis: int, places: Table) -> bool:
    series = along(chart.marks["bars"], axis)[:, SERIES]
    groups = bar_groups(chart, axis)
    return len(np.unique(nearest(groups, places) + 1j * series)) == len(np.unique(groups + 1j * series))


def _is_own_label(place: float, text: str) -> bool:
    if (value := _as_number(text)) is None:
        return False
    label = Number(value, text)
    return abs(value - place) <= (label.slack if label.decimals else 1e-9 * abs(place))


def _as_number(text: str) -> float | None:
    text = text.replace("\N{MINUS SIGN}", "-")
    return float(text) if NUMBER.fullmatch(text) and abs(float(text)) < 1e150 else None


def _as_day(text: str) -> float | None:
    if quarter := _QUARTER.fullmatch(text):
        text = f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}"
    if found := _DATE.fullmatch(text):
        with contextlib.suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text if found[1] else f"{text}-01")
            return (moment.replace(tzinfo=None) - EPOCH) / datetime.timedelta(days=1)
    return None
