"""Compares lines and guides. Either may stand for the other where a reader would see no difference."""

import numpy as np
from numpy.typing import NDArray

from app.checking.plots.marks import SERIES, Marks, Table, pieces_of
from app.checking.plots.points import lacks_points, wrong_along, wrong_places
from app.checking.plots.rulers import Frame, Keys, combined, lacking
from app.checking.plots.strokes import Stroke, stands_for
from app.text.messages import Message, gettext

_MOST_STROKES = 60  # more than this are compared by their points alone
_SHORTEST_LEVEL = 0.25
_LONG_LINE = 10_000  # a shorter one is cheap enough to search for the most telling sentence


def difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    wanted, theirs = want["line"], got["line"]
    match _unpaired(wanted, theirs, frame):
        case [], []:
            return None
        case [line], [their_line] if found := _moved_along_one_axis(line, their_line, frame):
            return found
        case [line], [their_line] if not want.has("area") and (found := _lies_elsewhere(line, their_line, frame)):
            return found
    keys, their_keys, *others = frame.keys(wanted, theirs, want["area"], want["errors"], got["errors"])
    segments, their_segments, outline, errors, their_errors = map(segments_of, (keys, their_keys, *others))
    # pandas draws a line along the top of an area, and pyplot does not.
    missing = lacking(segments, np.concatenate([their_segments, outline, their_errors]))
    extra = lacking(their_segments, np.concatenate([segments, outline, errors]))
    if not missing.any() and not extra.any():
        return None
    own, other = _Strokes(want, frame), _Strokes(got, frame)
    if own.few and other.few:
        levels = _levels(own.lines, frame)

        def pairs(stroke: Stroke, their_stroke: Stroke) -> bool:
            return stands_for(their_stroke, stroke, frame, is_guide=stroke in levels)

        lost = [line for line in own.with_any(missing) if not any(pairs(line, each) for each in other.all)]
        harmless = _levels(other.lines, frame, alone=True) - _rivals(other.lines, own.lines, levels)
        added = [line for line in other.with_any(extra) if line not in harmless]
        if not lost and all(any(pairs(each, line) for each in own.all) for line in added):
            return None
        if level := next((line for line in lost if line in levels), None):
            return _lost_guide(level, other.apart_from(own, frame), frame)
        if lost and not extra.any() and (found := _lost_line(lost[0], own, missing, frame)):
            return found
    if not lacking(keys, their_keys).any():
        if (surplus := lacking(their_keys, keys)).any():
            point = frame.show(theirs[surplus.argmax()])
            return gettext(
                "The plot has a line that goes through further points than expected, such as %(point)s.", point=point
            )
        if not extra.any():
            start, end = map(frame.show, wanted[missing.argmax() :][:2])
            return gettext("The line has a gap between %(start)s and %(end)s.", start=start, end=end)
        if not missing.any():
            start, end = map(frame.show, theirs[extra.argmax() :][:2])
            return gettext("No line should join %(start)s to %(end)s.", start=start, end=end)
        return gettext("The line visits the right points in another order. Check how they are sorted.")
    return wrong_places(wanted, theirs, (keys, their_keys), frame)


def _unpaired(want: Table, got: Table, frame: Frame) -> tuple[list[Table], list[Table]]:
    """The series that the other side does not have point for point. Most answers are settled here, with no sorting."""
    wanted, theirs = (
        [series[:-1] for series in np.split(table, np.flatnonzero(np.diff(table[:, SERIES])) + 1) if len(series) > 1]
        for table in (want, got)
    )
    if len(wanted) + len(theirs) > _MOST_STROKES:
        return ([], []) if frame.agree(want, got) else (wanted, theirs)
    lost = []
    for line in wanted:
        partners = (at for at, each in enumerate(theirs) if frame.agree(line, each) or frame.agree(line, each[::-1]))
        if (partner := next(partners, None)) is None:
            lost.append(line)
        else:
            del theirs[partner]
    return lost, theirs


def _moved_along_one_axis(want: Table, got: Table, frame: Frame) -> Message | None:
    """A line that goes steadily along one axis, over the same values, can be no other way to draw the solution's."""
    for axis in (0, 1):
        steps = np.diff(want[:, axis])
        for theirs in (got, got[::-1]) if (steps > 0).all() or (steps < 0).all() else ():
            if frame[axis].agrees(want[:, axis], theirs[:, axis]) and np.ptp(want[:, 1 - axis]) > 0:
                ruler, values = frame[1 - axis], (want[:, 1 - axis], theirs[:, 1 - axis])
                if (wrong := ~(abs(values[0] - values[1]) <= ruler.tolerance)).sum() > len(want) / 2:
                    return wrong_along(ruler, values[0].min(), np.fmin.reduce(values[1]))
                return lacks_points(int(wrong.sum()), len(want), frame.show(want[wrong.argmax()]))
    return None


def _lies_elsewhere(want: Table, got: Table, frame: Frame) -> Message | None:
    """A long curve that reaches further or less far than the solution's is another, whatever its points."""
    if len(want) < _LONG_LINE or np.isnan(want).any() or Stroke.of(want[:: len(want) // 100], frame).ends is not None:
        return None
    for axis in (0, 1):
        own, theirs = (np.array([end.reduce(each[:, axis]) for end in (np.fmin, np.fmax)]) for each in (want, got))
        if (abs(own - theirs) > frame[axis].span / 100).any():
            return wrong_along(frame[axis], own[0], theirs[0])
    return None


def guide_difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    """Further guides do no harm."""
    guides = want["guide"]
    lost = np.ones(len(guides), bool)
    for axis in (0, 1):
        levels = (np.where(np.isnan(table[:, 1 - axis]), table[:, axis], np.nan) for table in (guides, got["guide"]))
        keys, their_keys = frame[axis].keys(*levels)
        lost &= (keys == 0) | lacking(keys, their_keys)
    other = _Strokes(got, frame)
    for place, row in enumerate(guides[lost]):
        guide = Stroke.of_guide(row, frame)
        candidates = other.all if other.few and place < _MOST_STROKES else []
        if not any(stands_for(each, guide, frame, is_guide=True) for each in candidates):
            return _lost_guide(guide, other.apart_from(_Strokes(want, frame), frame), frame)
    return None


class _Strokes:
    """A panel's unbroken lines and its guides, if they are few enough to try in pairs."""

    def __init__(self, marks: Marks, frame: Frame) -> None:
        table = marks["line"]
        pieces = pieces_of(table)
        self.few = len(pieces) + len(marks["guide"]) <= _MOST_STROKES
        spans = pieces if self.few else ()
        self._lines = {Stroke.of(table[start:end], frame): slice(start, end) for start, end in spans if end > start + 1}
        self.lines = list(self._lines)
        self.all = self.lines + [Stroke.of_guide(row, frame) for row in marks["guide"] if self.few]

    def with_any(self, segments: NDArray[np.bool_]) -> list[Stroke]:
        return [line for line, rows in self._lines.items() if segments[rows].any()]

    def has_only(self, line: Stroke, segments: NDArray[np.bool_]) -> bool:
        return bool(segments[self._lines[line]][: len(line.points) - 1].all())

    def apart_from(self, others: "_Strokes", frame: Frame) -> list[Stroke]:
        """Those that are straight, and stand for none of the others."""
        straight = [each for each in self.all if each.ends is not None]
        return [
            each for each in straight if not any(stands_for(each, other, frame, is_guide=True) for other in others.all)
        ]


def segments_of(keys: Keys) -> Keys:
    """For each point, a key for the segment from it to the next, whichever way that is drawn."""
    low, high = np.minimum(keys[:-1], keys[1:]), np.maximum(keys[:-1], keys[1:])
    return np.where((low > 0) & (low < high), combined(low, high), 0)


def _levels(lines: list[Stroke], frame: Frame, *, alone: bool = False) -> set[Stroke]:
    """The lines that only mark a level, as `hlines` does. Stems and the like differ in length, which is their data."""
    found: set[Stroke] = set()
    for axis in (0, 1) if frame.may_have_levels or alone else ():
        beside = [line for line in lines if line.beside_axis == axis]
        lengths = [line.length for line in beside]
        if beside and min(lengths) >= _SHORTEST_LEVEL and (alone or np.ptp(lengths) <= beside[0].tolerance):
            found.update(beside)
    return found


def _rivals(theirs: list[Stroke], wanted: list[Stroke], levels: set[Stroke]) -> set[Stroke]:
    """The learner's lines that run beside an axis along which the solution has straight lines as data."""
    axes = {line.beside_axis for line in wanted if line not in levels}
    return {line for line in theirs if line.beside_axis in axes}


def _lost_line(line: Stroke, own: _Strokes, missing: NDArray[np.bool_], frame: Frame) -> Message | None:
    """A sentence if no part of it is drawn."""
    if not own.has_only(line, missing):
        return None
    start, end = _first_and_last(line, frame)
    return gettext("The plot lacks the line from %(start)s to %(end)s.", start=start, end=end)


def _first_and_last(stroke: Stroke, frame: Frame) -> list[str]:
    return [
        frame.show(point * (frame.x.span, frame.y.span) + (frame.x.low, frame.y.low))
        for point in stroke.points[[0, -1]]
    ]


def _lost_guide(guide: Stroke, strays: list[Stroke], frame: Frame) -> Message:
    def place(stroke: Stroke, axis: int) -> str:
        ruler = frame[axis]
        return ruler.show(ruler.low + stroke.points[0, axis] * ruler.span)

    if (along := guide.beside_axis) is None:
        first, second = _first_and_last(guide, frame)
        return gettext("The plot lacks the straight line through %(first)s and %(second)s.", first=first, second=second)
    expected = place(guide, 1 - along)
    beside = [place(stroke, 1 - along) for stroke in strays if stroke.beside_axis == along]
    if len(beside) == 1 and (got := beside[0]) != expected:
        if along:
            return gettext("The vertical line is at x = %(got)s, expected %(expected)s.", got=got, expected=expected)
        return gettext("The horizontal line is at y = %(got)s, expected %(expected)s.", got=got, expected=expected)
    if along:
        return gettext("The plot lacks the vertical line at x = %(expected)s.", expected=expected)
    return gettext("The plot lacks the horizontal line at y = %(expected)s.", expected=expected)
