"""Works out which series each entry of a legend names."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer, StemContainer
from matplotlib.legend import Legend

from sandbox.drawing import SeriesType
from sandbox.inside.plots.looks import Look, look_of
from sandbox.inside.plots.series import FoundSeries
from sandbox.protocol import storable

Name = tuple[int, int | None]
"""The place of a series in its panel, and the colour that is picked out of it, if any."""

_SECOND_AXIS = " (right)"  # pandas adds this to a label unasked
_PLAIN_NUMBER = re.compile(r"\$\\mathdefault\{([^{}]*)\}\$")  # as `legend_elements` writes one
_GREY = 0x010101


def owners(found: Mapping[Axes, list[FoundSeries]]) -> dict[int, Axes]:
    """Returns the axes that each artist draws its data in, by the artist's `id`."""
    drawn = ((axes, each) for axes, series in found.items() for each in series)
    return {id(artist): axes for axes, each in drawn for artist in (each.artist, *each.parts) if artist is not None}


def entries(
    legends: list[Legend],
    sources: Mapping[Legend, list[Any]],
    series: list[FoundSeries],
    owners: Mapping[int, Axes],
    twins: list[Axes],
) -> list[dict[str, Any]]:
    """Returns the fields of each `sandbox.drawing.LegendEntry` for the first of `twins`.

    `sources` holds the artists that each legend was made from.
    """
    items = [item for legend in legends if legend.get_visible() for item in _items(legend, sources.get(legend, []))]
    if not items:
        return []
    drawn_by = _by_artist(series)
    own = [drawn_by.get(id(source), []) for _, source, _ in items]
    claimed = {name for names in own for name in names}
    styled = [_styled_like(look, series) if look and id(source) not in owners else [] for _, source, look in items]
    styles_apart = any(styled)
    described = []
    for (text, source, look), names, by_style in zip(items, own, styled, strict=True):
        owner = owners.get(id(source))
        # One artist may be labelled on behalf of all that look like it, or a stand-in may be labelled for them.
        alike = by_style
        if look and not by_style and owner not in twins[1:]:
            types = {series[place].type for place, _ in names}
            alike = _looking_like(look, series, types, any_detail=styles_apart and owner is None)
        more = [name for name in alike if owner is None or not {name, (name[0], None)} & claimed]
        shown = text.removesuffix(_SECOND_AXIS) if len(twins) > 1 else text
        elsewhere = owner is not None and not names and not more
        described.append({"text": storable(shown), "names": [*names, *more], "elsewhere": elsewhere})
    return described


def _items(legend: Legend, sources: list[Any]) -> Iterator[tuple[str, object, Look | None]]:
    """Yields each entry's text, the artist that the entry was made from, and the look of its sample."""
    samples = legend.legend_handles
    sources = sources if len(sources) == len(samples) else [None] * len(samples)
    pairs = ((source, sample) for source, sample in zip(sources, samples, strict=True) if sample is not None)
    for text, (source, sample) in zip(legend.get_texts(), pairs, strict=False):
        if isinstance(source, ErrorbarContainer | StemContainer):
            source = sample = source[0]
        yield _PLAIN_NUMBER.sub(r"\1", text.get_text()), source, look_of(sample)


def _by_artist(series: list[FoundSeries]) -> dict[int, list[Name]]:
    found: dict[int, list[Name]] = {}
    for place, each in enumerate(series):
        if each.artist is not None:
            found.setdefault(id(each.artist), []).append((place, None))
        for part, colour in zip(each.parts, each.table[:, -1].tolist() if each.parts else (), strict=True):
            found[id(part)] = [(place, int(colour))] if colour >= 0 else []
    return found


def _styled_like(look: Look, series: list[FoundSeries]) -> list[Name]:
    """Finds the series for a grey sample.

    A grey that no data has stands for a marker or for dashes, where those tell series apart.
    """
    if look.colour % _GREY or _looking_like(look, series, set(), any_detail=True):
        return []
    details = {
        place: each.look.detail for place, each in enumerate(series) if each.look and each.look.family == look.family
    }
    if len(set(details.values())) < 2:
        return []
    return [(place, None) for place, detail in details.items() if detail == look.detail]


def _looking_like(look: Look, series: list[FoundSeries], types: set[SeriesType], *, any_detail: bool) -> list[Name]:
    """Finds the series in the sample's colour that are most like it. With `types`, they must match it exactly."""
    likeness: dict[Name, tuple[bool, ...]] = {}
    for place, each in enumerate(series):
        colours = each.colours
        if each.look and (each.look.colour == look.colour if colours is None else look.colour in colours):
            # A guide has the first line's colour unless it is given another, and is seldom what is meant.
            fits = each.type in types if types else each.type != "guide"
            name = (place, None if colours is None else look.colour)
            likeness[name] = (each.look.family == look.family, any_detail or each.look.detail == look.detail, fits)
    best = (True, True, True) if types else max(likeness.values(), default=None)
    return [name for name, score in likeness.items() if score == best]
