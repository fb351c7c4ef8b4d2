"""Works out which series each entry of a legend names."""

from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.container import ErrorbarContainer, StemContainer
from matplotlib.legend import Legend

from sandbox.drawing import SeriesType
from sandbox.inside.plots.looks import Look, look_of
from sandbox.inside.plots.series import Found
from sandbox.protocol import storable

Name = tuple[int, int | None]
"""The place of a series in its panel, and the colour that is picked out of it, if any."""


def entries(legends: list[Legend], sources: Mapping[Legend, list[Any]], series: list[Found]) -> list[dict[str, Any]]:
    """As `sandbox.drawing.LegendEntry`. `sources` holds the artists that each legend was made from."""
    items = [item for legend in legends if legend.get_visible() for item in _items(legend, sources.get(legend, []))]
    if not items:
        return []
    drawn_by = _by_artist(series)
    own = [drawn_by.get(id(source), []) for _, source, _ in items]
    claimed = {name for names in own for name in names}
    described = []
    for (text, _, look), names in zip(items, own, strict=True):
        # One artist may be labelled on behalf of all that look like it, or a stand-in may be labelled for them.
        alike = _looking_like(look, series, {series[place].type for place, _ in names}) if look else []
        more = [name for name in alike if not names or not {name, (name[0], None)} & claimed]
        described.append({"text": storable(text), "names": [*names, *more]})
    return described


def _items(legend: Legend, sources: list[Any]) -> Iterator[tuple[str, object, Look | None]]:
    """Each entry's text, the artist that it was made from, and the look of its sample."""
    samples = legend.legend_handles
    sources = sources if len(sources) == len(samples) else [None] * len(samples)
    pairs = ((source, sample) for source, sample in zip(sources, samples, strict=True) if sample is not None)
    for text, (source, sample) in zip(legend.get_texts(), pairs, strict=False):
        if isinstance(source, ErrorbarContainer | StemContainer):
            source = sample = source[0]
        yield text.get_text(), source, look_of(sample)


def _by_artist(series: list[Found]) -> dict[int, list[Name]]:
    found: dict[int, list[Name]] = {}
    for place, each in enumerate(series):
        if each.artist is not None:
            found.setdefault(id(each.artist), []).append((place, None))
        for part, colour in zip(each.parts, each.table[:, -1].tolist() if each.parts else (), strict=True):
            found[id(part)] = [(place, int(colour))] if colour >= 0 else []
    return found


def _looking_like(look: Look, series: list[Found], types: set[SeriesType]) -> list[Name]:
    """Of the series that have its colour, those that are most like it. With `types`, they must be just like it."""
    likeness: dict[Name, tuple[bool, ...]] = {}
    for place, each in enumerate(series):
        colours = each.colours
        if each.look and (each.look.colour == look.colour if colours is None else look.colour in colours):
            # A guide has the first line's colour unless it is given another, and is seldom what is meant.
            fits = each.type in types if types else each.type != "guide"
            name = (place, None if colours is None else look.colour)
            likeness[name] = (each.look.family == look.family, each.look.detail == look.detail, fits)
    best = (True, True, True) if types else max(likeness.values(), default=None)
    return [name for name, score in likeness.items() if score == best]
