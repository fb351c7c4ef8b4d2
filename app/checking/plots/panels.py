"""Compares one panel with another, in the parts that a step names."""

from collections.abc import Iterator, Sequence

from app.checking.keys import PlotPart
from app.checking.plots import areas, bands, bars, error_bars, images, legends, lines, pies, points, scene, texts
from app.checking.plots.marks import Chart
from app.checking.plots.scene import Scene
from app.text.messages import Message, gettext, sentences
from sandbox.drawing import SeriesType

_POINTS: set[SeriesType] = {"points", "markers", "bars"}
_OWN_TYPES: dict[PlotPart, set[SeriesType]] = {
    "data": {"points", "bars", "line", "area", "image"},
    "lines": {"line", "area"},
    "points": _POINTS,
    "groups": _POINTS,
}
# The first that a panel has says what kind of chart it is.
_SHOULD_SHOW: dict[SeriesType, Message] = {
    "box": gettext("The plot should show a box plot."),
    "pie": gettext("The plot should show a pie."),
    "bars": gettext("The plot should show bars."),
    "points": gettext("The plot should show points."),
    "area": gettext("The plot should show a filled area."),
    "line": gettext("The plot should show a line."),
    "markers": gettext("The plot should show points."),
    "image": gettext("The plot should show an image."),
}
_SHOWS: dict[SeriesType, Message] = {
    "box": gettext("It has a box plot, which the task does not ask for."),
    "pie": gettext("It has a pie, which the task does not ask for."),
    "bars": gettext("It has bars, which the task does not ask for."),
    "points": gettext("It has points instead."),
    "area": gettext("It has a filled area instead."),
    "line": gettext("It has a line instead."),
    "image": gettext("It has an image instead."),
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
    if "line" in types or any(series.type == "errors" and not series.unasked for series in chart.panel.series):
        types.add("errors")
    return _types_in(chart).intersection([*types, "guide", "band", "box", "pie"])


def faults(
    parts: Sequence[PlotPart], types: set[SeriesType], want: Chart, got: Chart, *, alone: bool
) -> Iterator[Message | None]:
    """A sentence or None for each stage, to be read up to the first sentence. The data comes before its wording."""
    yield _wrong_kind(types, want, got)
    names_data = "legend" in parts and any(entry.names for entry in want.panel.legend)
    overlay = scene.overlay(want, got) if types or names_data else None
    yield overlay if types and isinstance(overlay, Message) else None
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


def _wrong_kind(types: set[SeriesType], want: Chart, got: Chart) -> Message | None:
    if not types:
        return None
    own, drawn = _types_in(want), _types_in(got)
    stand_ins: dict[SeriesType, set[SeriesType]] = {
        "points": {"markers"},
        "markers": {"points"},
        "line": {"guide", "area"} if "area" in own else {"guide"},
        "area": {"band"},
    }
    if "errors" not in own and not want.marks.has("bars"):
        stand_ins["line"].add("errors")
    surplus = next((kind for kind in _SHOWS if kind in drawn - own), None)
    for kind, said in _SHOULD_SHOW.items():
        if kind in types and not drawn & {kind, *stand_ins.get(kind, ())}:
            return sentences(said, _SHOWS[surplus] if surplus else None)
    if surplus in ("box", "pie", "bars"):
        return sentences(gettext("The plot shows more than it should."), _SHOWS[surplus])
    turned = (bars.orientation_difference(want.marks[kind], got.marks[kind]) for kind in types & {"bars", "box"})
    return next(filter(None, turned), None)


def _data_faults(types: set[SeriesType], overlay: Scene) -> Iterator[Message | None]:
    marks = overlay.want, overlay.got, overlay.frame
    yield bars.difference(*marks) if "bars" in types and overlay.want.has("bars") else None
    yield bars.box_difference(*marks) if "box" in types else None
    yield points.difference(*marks, with_markers="markers" in types) if types & {"points", "markers"} else None
    yield bands.difference(*marks) if "band" in types else None
    yield areas.difference(*marks) if "area" in types else None
    yield lines.difference(*marks) if "line" in types else None
    yield error_bars.difference(*marks) if "errors" in types else None
    yield lines.guide_difference(*marks) if "guide" in types else None
