"""Finds each of the solution's panels among the learner's, in its place."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from app.checking.keys import PlotPart
from app.checking.plots import marks, panels
from app.checking.plots.marks import Chart
from app.text.messages import Message, gettext, sentences, verbatim
from app.text.wording import quote
from sandbox.drawing import Drawing

# A panel is sought among as many others as this many points allow, and among a few at any size.
_POINTS_TO_TRY = 200_000
_FEWEST_TRIES = 4
_NEARLY = 0.01
_NEEDS_TWINS = gettext("The data should lie in one plot with a second axis, as `twinx()` or `twiny()` makes it.")


def difference(parts: Sequence[PlotPart], wanted: Drawing, drawn: Drawing) -> Message | None:
    with np.errstate(all="ignore"):
        try:
            theirs = marks.charts(drawn)
        except ValueError:
            return gettext("Your figure cannot be read.")
        return _Matching(parts, marks.charts(wanted), theirs).difference()


class _Matching:
    def __init__(self, parts: Sequence[PlotPart], wanted: list[Chart], theirs: list[Chart]) -> None:
        self._parts, self._wanted, self._theirs = parts, wanted, theirs
        self._turns = _turns(wanted) | _turns(theirs)
        self._partners: dict[Chart, Chart] = {}

    def difference(self) -> Message | None:
        if len(self._theirs) < len(self._wanted):
            if len(self._theirs) == len(set(map(_spot, self._wanted))):
                return _NEEDS_TWINS
            return gettext(
                "The task asks for %(expected)s plots, and your program drew %(got)s.",
                expected=len(self._wanted),
                got=len(self._theirs),
            )
        return next(filter(None, map(self._find, self._wanted)), None)

    def _find(self, want: Chart) -> Message | None:
        types = panels.compared_types(self._parts, want, self._wanted)
        alone = self._turns[want][1] == 1
        unused = [got for got in self._theirs if got not in self._partners.values()]
        unused.sort(key=lambda got: (not self._in_place(want, got), self._turns[got] != self._turns[want]))
        closest = (-1, verbatim(""))
        for got in unused[: max(_FEWEST_TRIES, _POINTS_TO_TRY // (want.size + 5000))]:
            stages = enumerate(panels.faults(self._parts, types, want, got, alone=alone))
            fault = next(((stage, sentence) for stage, sentence in stages if sentence), None)
            if fault is None and self._in_place(want, got):
                self._partners[want] = got
                return None
            if fault is None:
                return self._misplaced(want, got)
            if closest[0] < 0 or (fault[0] > closest[0] and self._in_place(want, got)):
                closest = fault
        if len(self._wanted) == 1:
            return closest[1]
        return sentences(self._which(want), closest[1])

    def _in_place(self, want: Chart, got: Chart) -> bool:
        """Whether it lies as it should to the panels of the same figure that have been found."""
        if self._is_needless_twin(want, got):
            return False
        if not (found := [pair for pair in self._partners.items() if pair[0].panel.figure == want.panel.figure]):
            return self._turns[got][1] - self._turns[got][0] >= self._turns[want][1]  # there is room for the others
        return all(_bearing(want, other) == _bearing(got, partner) for other, partner in found)

    def _is_needless_twin(self, want: Chart, got: Chart) -> bool:
        """Whether it lies on a panel that stands for one elsewhere."""
        return any(
            _spot(got) == _spot(partner) and _spot(want) != _spot(other) for other, partner in self._partners.items()
        )

    def _misplaced(self, want: Chart, got: Chart) -> Message:
        if self._is_needless_twin(want, got):
            return gettext("Two of your plots lie on one another. Each should have a place of its own.")
        if _twins(want, self._wanted) > _twins(got, self._theirs):
            return _NEEDS_TWINS
        if self._turns[got][1] < self._turns[want][1]:
            return gettext("The plots should be panels of one figure, as `plt.subplots` makes them.")
        places = [chart.panel.place for chart in self._wanted if chart.panel.figure == want.panel.figure]
        tops, lefts = ({place[axis] for place in places} for axis in (0, 1))
        rows, columns = len(tops), len(lefts)
        row, column = sorted(tops).index(want.panel.place[0]) + 1, sorted(lefts).index(want.panel.place[1]) + 1
        return gettext(
            "One of your panels is right but in another place. It belongs in row %(row)s and column "
            "%(column)s of a grid of %(rows)s by %(columns)s.",
            row=row,
            column=column,
            rows=rows,
            columns=columns,
        )

    def _which(self, want: Chart) -> Message:
        number, title = self._wanted.index(want) + 1, want.panel.title
        return (
            gettext("Plot %(number)s (%(title)s) differs.", number=number, title=quote(title))
            if title
            else gettext("Plot %(number)s differs.", number=number)
        )


def _spot(chart: Chart) -> tuple[int, tuple[float, float]]:
    """Twin axes have the same."""
    return chart.panel.figure, chart.panel.place


def _twins(chart: Chart, charts: list[Chart]) -> int:
    return sum(_spot(other) == _spot(chart) for other in charts)


def _turns(charts: list[Chart]) -> dict[Chart, tuple[int, int]]:
    """Each one's place in its figure's reading order, and how many panels that figure has."""
    sizes = Counter(chart.panel.figure for chart in charts)
    firsts = {chart.panel.figure: place for place, chart in reversed(list(enumerate(charts)))}
    # Twin axes share a place, and either may come first.
    starts = {_spot(chart): place for place, chart in reversed(list(enumerate(charts)))}
    return {chart: (starts[_spot(chart)] - firsts[chart.panel.figure], sizes[chart.panel.figure]) for chart in charts}


def _bearing(chart: Chart, other: Chart) -> tuple[int, ...] | None:
    """Whether it lies above or below the other, and to its left or right."""
    if chart.panel.figure != other.panel.figure:
        return None
    gaps = (own - theirs for own, theirs in zip(chart.panel.place, other.panel.place, strict=True))
    return tuple((gap > _NEARLY) - (gap < -_NEARLY) for gap in gaps)
