"""Compares one panel with another, in the parts that a step names."""

from collections.abc import Iterator, Sequence

from app.checking.keys import PlotPart
from app.checking.plots import bars, images, legends, lines, pies, points, scene, texts
from app.checking.plots.marks import Chart
from app.checking.plots.scene import Scene
from sandbox.drawing import SeriesType

_POINTS: set[SeriesType] = {"points", "markers", "bars"}
_OWN_TYPES: dict[PlotPart, set[SeriesType]] = {
    "data": {"points", "bars", "line", "area", "image"},
    "lines": {"line", "area"},
    "points": _POINTS,
    "groups": _POINTS,
}
# The first that a panel has says what kind of chart it is.
_NOUNS: dict[SeriesType, str] = {
    "box": "a box plot",
    "pie": "a pie",
    "bars": "bars",
    "points": "points",
    "area": "a filled area",
    "line": "a line",
    "markers": "points",
    "image": "an image",
}


def compared_types(parts: Sequence[PlotPart], chart: Chart, all_charts: list[Chart]) -> set[SeriesType]:
    """`lines` and `points` each leave the other's marks alone, and take in whatever belongs to neither."""
    types: set[SeriesType] = {kind for part in parts for kind in _OWN_TYPES.get(part, ())}
    if not types:
        return types
    if not any(other.marks.has(*types) for other in all_charts):
        types = set(_OWN_TYPES["data"])
    if not chart.marks.has("line", "points", "bars"):
        types |= {"area", "image"}
    return _types_in(chart).intersection([*types, "guide", "box", "pie"])


def faults(
    parts: Sequence[PlotPart], types: set[SeriesType], want: Chart, got: Chart, *, alone: bool
) -> Iterator[str | None]:
    """A sentence or None for each stage, to be read up to the first sentence. The data comes before its wording."""
    yield _wrong_kind(types, want, got)
    names_data = "legend" in parts and any(entry.names for entry in want.panel.legend)
    overlay = scene.overlay(want, got) if types or names_data else None
    yield overlay if types and isinstance(overlay, str) else None
    if isinstance(overlay, Scene):
        yield from _data_faults(types, overlay)
        yield images.difference(want, got) if "image" in types else None
        yield pies.difference(want, got) if "pie" in types else None
        if "groups" in parts and overlay.want.has(*(types & _POINTS)):
            yield points.group_difference(overlay.want, overlay.got, overlay.frame)
    if "title" in parts:
        yield texts.title_difference(want.panel, got.panel, alone=alone)
    if "labels" in parts:
        yield texts.label_difference(want.panel, got.panel)
    if "legend" in parts:
        yield legends.entry_difference(want.panel, got.panel)
        if isinstance(overlay, Scene):
            yield legends.naming_difference(want.panel, got.panel, overlay, types)


def _types_in(chart: Chart) -> set[SeriesType]:
    return {kind for kind in chart.marks.tables if chart.marks.has(kind)} | ({"image"} if chart.images else set())


def _wrong_kind(types: set[SeriesType], want: Chart, got: Chart) -> str | None:
    if not types:
        return None
    own, drawn = _types_in(want), _types_in(got)
    stand_ins: dict[SeriesType, set[SeriesType]] = {
        "points": {"markers"},
        "markers": {"points"},
        "line": {"guide", "area"} if "area" in own else {"guide"},
    }
    surplus = [kind for kind in _NOUNS if kind in drawn - own]
    for kind in (kind for kind in _NOUNS if kind in types and not drawn & {kind, *stand_ins.get(kind, ())}):
        if surplus:
            return f"The plot shows {_NOUNS[surplus[0]]}, where it should show {_NOUNS[kind]}."
        return f"The plot should also show {_NOUNS[kind]}."
    if surplus and surplus[0] in ("box", "pie", "bars"):
        return f"The plot shows {_NOUNS[surplus[0]]}, which the task does not ask for."
    lined_up: tuple[tuple[SeriesType, str], ...] = (("bars", "bars"), ("box", "boxes"))
    turned = (
        bars.orientation_difference(noun, want.marks[kind], got.marks[kind]) for kind, noun in lined_up if kind in types
    )
    return next(filter(None, turned), None)


def _data_faults(types: set[SeriesType], overlay: Scene) -> Iterator[str | None]:
    marks = overlay.want, overlay.got, overlay.frame
    yield bars.difference(*marks) if "bars" in types and overlay.want.has("bars") else None
    yield bars.box_difference(*marks) if "box" in types else None
    yield points.difference(*marks, with_markers="markers" in types) if types & {"points", "markers"} else None
    yield points.area_difference(*marks) if "area" in types else None
    yield lines.difference(*marks) if "line" in types else None
    yield lines.guide_difference(*marks) if "guide" in types else None
