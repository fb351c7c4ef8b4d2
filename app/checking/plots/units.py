"""Finds, for one axis of two panels, how to turn the places of both into the same units."""

import datetime
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.checking.plots import ticks
from app.checking.plots.marks import Chart, Table
from app.checking.plots.rulers import nearest
from app.checking.plots.ticks import Ticks, along, words
from app.text.messages import Message, gettext
from app.text.wording import listed, quote
from sandbox.drawing import Axis

Conversion = Callable[[Table], Table]

_DAYS_IN_A_YEAR = 365.2425


@dataclass(frozen=True)
class Side:
    convert: Conversion
    settle: Conversion
    """Moves a bar to the tick or the period that it stands for."""


@dataclass(frozen=True)
class Units:
    want: Side
    got: Side
    show: Callable[[float], str]


def common(want: Chart, got: Chart, axis: int) -> Units | Message:
    """A sentence if the two axes do not show the same kind of thing."""
    name, scale, their_scale = "xy"[axis], want.axes[axis].scale, got.axes[axis].scale
    if scale != their_scale:
        return gettext(
            "The %(name)s-axis has the scale %(got)s, where %(scale)s is expected.",
            name=name,
            got=quote(their_scale),
            scale=quote(scale),
        )
    wanted, theirs = ticks.read(want, axis), ticks.read(got, axis)
    boxes, their_boxes = (np.unique(along(chart.marks["box"], axis)[:, 0]) for chart in (want, got))
    unnamed = wanted is None or len(boxes) == 1 or _counts_up(wanted)
    if len(boxes) and unnamed and _shuffles(theirs, numbered := wanted or _own_labels(want, axis)):
        wanted = numbered
    elif len(boxes) and (unnamed or (theirs is None and len(boxes) != len(their_boxes))):
        convert = _through(their_boxes, boxes) if len(boxes) == len(their_boxes) else _unchanged
        return Units(Side(_unchanged, _unchanged), Side(convert, _unchanged), show_number)
    if wanted and wanted.name_marks and (wanted.numbers is None or len(boxes)):
        return _by_name(want, got, axis, wanted, theirs or _own_labels(got, axis))
    return _by_number(want, got, axis, *(each if each and each.name_marks else None for each in (wanted, theirs)))


def _counts_up(found: Ticks) -> bool:
    """Such labels are what a box plot has if it is given none."""
    numbers = found.numbers
    return numbers is not None and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _shuffles(theirs: Ticks | None, wanted: Ticks | None) -> bool:
    """Whether it has the same labels in another order."""
    if not theirs or not wanted:
        return False
    names, their_names = (list(map(words, each.texts)) for each in (wanted, theirs))
    return names != their_names and sorted(names) == sorted(their_names)


def _own_labels(chart: Chart, axis: int) -> Ticks | None:
    """Boxes that stand at 4, 6 and 8 are named by those numbers."""
    places = np.unique(along(chart.marks["box"], axis)[:, 0])
    return Ticks(places, [f"{place:g}" for place in places], places, False, True) if len(places) else None


def _by_name(want: Chart, got: Chart, axis: int, wanted: Ticks, theirs: Ticks | None) -> Units | Message:
    name, expected = "xy"[axis], listed(map(quote, wanted.texts))
    if theirs is None:
        return gettext(
            "The names along the %(name)s-axis are missing: expected %(expected)s.", name=name, expected=expected
        )
    names, their_names = ([words(text) for text in each.texts] for each in (wanted, theirs))
    pairs = _paired(names, their_names)
    thinned = (
        (theirs.thinned or not want.marks.has("bars", "box")) and set(their_names) <= set(names) and len(pairs) > 1
    )
    if not pairs or not (thinned or set(names) <= set(their_names)):
        return gettext(
            "The names along the %(name)s-axis are %(got)s, expected %(expected)s.",
            name=name,
            got=listed(map(quote, theirs.texts)),
            expected=expected,
        )
    own, other = (np.array(side) for side in zip(*pairs, strict=True))
    if not _same_order(want.axes[axis], got.axes[axis], own, own[np.argsort(other)]):
        shown = wanted.texts[::-1] if (want.axes[axis].direction != "usual") != bool(axis) else wanted.texts
        expected = listed(map(quote, shown))
        if axis:
            return gettext(
                "The names along the y-axis are in another order: expected %(expected)s, from the top.",
                expected=expected,
            )
        return gettext(
            "The names along the x-axis are in another order: expected %(expected)s, from the left.", expected=expected
        )
    convert = _through(theirs.places[other], wanted.places[own])

    def show(value: float) -> str:
        return quote(wanted.texts[int(nearest(np.array([value]), wanted.places)[0])])

    return Units(Side(_unchanged, wanted.nearest), Side(convert, theirs.nearest), show)


def _paired(names: list[str], others: list[str]) -> list[tuple[int, int]]:
    """The places of the names that both lists have. A name that is repeated can be paired only by its turn."""
    if names == others:
        return [(place, place) for place in range(len(names))]
    counts, places = Counter([*names, *others]), {name: place for place, name in enumerate(others)}
    return [(place, places[name]) for place, name in enumerate(names) if name in places and counts[name] == 2]


def _same_order(want: Axis, got: Axis, wanted: Sequence[float] | Table, theirs: Sequence[float] | Table) -> bool:
    """The sequences go by rising place on their axis."""
    opposite = (want.direction == "usual") != (got.direction == "usual")
    as_seen = np.array_equal(wanted, theirs[::-1] if opposite else theirs)
    return as_seen or ("either" in (want.direction, got.direction) and np.array_equal(wanted, theirs))


def _by_number(want: Chart, got: Chart, axis: int, wanted: Ticks | None, theirs: Ticks | None) -> Units | Message:
    name = "xy"[axis]
    if theirs and (theirs.numbers is None or (not wanted and not theirs.dates and _only_rescales(theirs, want, axis))):
        theirs = None
    ours, other = _Numbers(want, axis, wanted), _Numbers(got, axis, theirs)
    ours.fill_in_from(other)
    other.fill_in_from(ours)
    durations = ours.axis.seconds and other.axis.seconds
    period = max(ours, other, key=lambda side: side.period_days)
    in_years = ours.dates != other.dates and (ours.counts_years() or other.counts_years())
    if ours.dates != other.dates and not in_years:
        return (
            gettext("The %(name)s-axis should show dates.", name=name)
            if ours.dates
            else gettext("The %(name)s-axis should show plain numbers, and not dates.", name=name)
        )
    if not want.images and not _same_flow(ours, other):
        if wanted or theirs:
            return gettext(
                "The values along the %(name)s-axis are in another order than expected. Check how they are sorted.",
                name=name,
            )
        return gettext("The %(name)s-axis runs the other way than expected.", name=name)
    logarithmic = want.axes[axis].scale == "log"

    def side(numbers: _Numbers) -> Side:
        def convert(places: Table) -> Table:
            values = numbers.convert(places * numbers.axis.seconds if durations else places)
            if in_years:
                return np.round(1970 + values / _DAYS_IN_A_YEAR) if numbers.dates else values
            return np.log10(values) if logarithmic else period.floor(values)

        return Side(convert, numbers.settle)

    show = _show_day if ours.dates and not in_years else (lambda value: show_number(10 ** min(value, 300)))
    return Units(side(ours), side(other), show if logarithmic or (ours.dates and not in_years) else show_number)


def _only_rescales(theirs: Ticks, want: Chart, axis: int) -> bool:
    """Labels such as 1 and 2 under data at 1,000 and 2,000 change its unit, and not what it is."""
    assert theirs.numbers is not None
    places, numbers = theirs.places, theirs.numbers
    furthest = np.argmax(abs(places))
    in_proportion = np.allclose(numbers * places[furthest], places * numbers[furthest], atol=0)
    spots = np.concatenate([want.marks.of("points", "markers")[:, axis], want.marks["line"][:, axis]])
    spots = np.concatenate([spots, ticks.bar_groups(want, axis)])
    return bool(in_proportion and np.isclose(abs(spots[~np.isnan(spots)]).max(initial=0), abs(places[furthest])))


class _Numbers:
    """An axis that shows numbers or dates, perhaps only in its labels."""

    def __init__(self, chart: Chart, axis: int, labels: Ticks | None) -> None:
        self.axis = chart.axes[axis]
        self._places = functools.partial(ticks.places_of_marks, chart, axis)
        self._labelled = labels.places if labels and labels.thinned else None
        self.labels = labels.numbers if labels else None
        self.dates = self.axis.dates or bool(labels and labels.dates)
        self.period_days = (labels.period_days if labels else 0) or self.axis.period_days
        places, values = chart.calendars[axis].T
        self.settle: Conversion = np.round if self.axis.period_days else _unchanged
        if labels and labels.numbers is not None:
            places, values, self.settle = labels.places, labels.numbers, labels.nearest
        self.convert = _through(places, values)
        self._starts = np.sort(values)

    def fill_in_from(self, other: "_Numbers") -> None:
        """Where only some marks have a label, the rest are taken to be the other's, provided that the labels are."""
        if self._labelled is None or self.labels is None or other._labelled is not None:
            return
        places, values = self._places(), other.convert(other._places())
        if len(places) == len(values):
            later = np.interp(self._labelled, places, values) - self.labels
            slack = 1e-9 * abs(self.labels).max()
            if ((later >= -slack) & (later <= max(self.period_days - 1, 0) + slack)).all():
                self.convert, self._starts = _through(places, values), np.sort(values)

    def counts_years(self) -> bool:
        """Whether its dates say no more than their years do."""
        if not self.dates or self.period_days >= 365:
            return self.dates
        days = self.convert(self._places())
        years = days.clip(-1e6, 1e6).astype("datetime64[D]").astype("datetime64[Y]")
        return len(days) > 1 and bool((years.astype("datetime64[D]").astype(float) == days).all())

    def floor(self, days: Table) -> Table:
        """An axis of weeks, months or years does not show which day of each is meant."""
        if self.period_days < 7 or not len(self._starts):
            return days
        starts = self._starts[(np.searchsorted(self._starts, days + 1e-6) - 1).clip(0)]
        return np.where((days >= starts) & (days < starts + self.period_days), starts, days)


def _same_flow(want: _Numbers, got: _Numbers) -> bool:
    def flow(values: Table | None) -> Table:
        steps = np.array([1.0]) if values is None else np.diff(values)
        if values is not None and (steps > 0).any() and (steps < 0).any():
            return values
        return np.array([1.0, 0.0] if (steps < 0).any() else [0.0, 1.0])

    wanted, theirs = flow(want.labels), flow(got.labels)
    other_values = want.labels is not None and got.labels is not None and set(want.labels) != set(got.labels)
    return other_values or _same_order(want.axis, got.axis, wanted, theirs)


def _unchanged(places: Table) -> Table:
    return places


def _through(places: Table, values: Table) -> Conversion:
    """The conversion that takes these places to these values, and goes straight between and beyond them."""
    if not len(places):
        return _unchanged
    order = np.argsort(places)
    places, values = places[order], values[order]
    slope = (values[-1] - values[0]) / (places[-1] - places[0]) if places[-1] > places[0] else 1
    return lambda at: np.interp(at, places, values) + slope * (at - at.clip(places[0], places[-1]))


def show_number(value: float) -> str:
    return f"{value + 0:.7g}"


def _show_day(days: float) -> str:
    if not -700_000 < days < 2_000_000:
        return show_number(days)
    moment = ticks.EPOCH + datetime.timedelta(seconds=round(days * 86400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
