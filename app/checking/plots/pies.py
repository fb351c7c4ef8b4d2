"""Compares pies by the share and the name of each slice. Where the first slice starts does not matter."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass

from app.checking.plots.marks import COLOUR, SERIES, Chart, Marks
from app.checking.plots.ticks import words
from app.text.messages import Message, gettext, ngettext
from app.text.wording import listed, quote

_TOLERANCE = 1e-6


@dataclass(frozen=True, order=True)
class _Slice:
    share: float
    name: str


def difference(want: Chart, got: Chart) -> Message | None:
    wanted, theirs = _slices(want), _slices(got)
    if len(wanted) != len(theirs):
        return ngettext(
            "The pie has %(count)s slice, expected %(expected)s.",
            "The pie has %(count)s slices, expected %(expected)s.",
            len(theirs),
            expected=len(wanted),
        )
    if named := all(each.name for each in wanted):
        lost = Counter(words(each.name) for each in wanted) - Counter(words(each.name) for each in theirs)
        if lost:
            names = (quote(each.name) for each in wanted if words(each.name) in lost)
            return gettext("The pie has no slice called %(names)s.", names=listed(names))
        wanted, theirs = (sorted(slices, key=lambda each: words(each.name)) for slices in (wanted, theirs))
    for own, other in zip(wanted, theirs, strict=True):
        if abs(own.share - other.share) > _TOLERANCE:
            name, shown, expected = quote(own.name), f"{100 * other.share:.5g}", f"{100 * own.share:.5g}"
            if named:
                return gettext(
                    "The slice called %(name)s takes %(got)s%% of the pie, expected %(expected)s%%.",
                    name=name,
                    got=shown,
                    expected=expected,
                )
            return gettext(
                "One slice takes %(got)s%% of the pie, expected %(expected)s%%.", got=shown, expected=expected
            )
    return None


def same_shares(want: Marks, got: Marks) -> bool:
    wanted, theirs = sorted(want["pie"][:, 0]), sorted(got["pie"][:, 0])
    return len(wanted) == len(theirs) and all(abs(a - b) <= _TOLERANCE for a, b in zip(wanted, theirs, strict=True))


def _slices(chart: Chart) -> list[_Slice]:
    """A slice is named by the text beside it, or else by the legend."""
    table = chart.marks["pie"]
    beside = [name for series in chart.panel.series if series.type == "pie" for name in series.names]
    # A pie with many slices repeats its colours, and then their entries come in the order of the slices.
    in_legend: defaultdict[tuple[int, int | None], deque[str]] = defaultdict(deque)
    for entry in chart.panel.legend:
        for named in entry.names:
            in_legend[named].append(entry.text)

    def entry_for(row: list[float]) -> str:
        texts = in_legend[int(row[SERIES]), int(row[COLOUR])]
        return texts.popleft() if texts else ""

    slices = (
        _Slice(row[0], name or entry_for(row))
        for row, name in zip(table.tolist(), beside if len(beside) == len(table) else [""] * len(table), strict=True)
    )
    return sorted(each for each in slices if each.share > 0)
