"""Compares shaded bands, such as `axhspan` draws. A long filled rectangle looks the same, and may stand for one."""

from collections.abc import Iterator

import numpy as np

from app.checking.plots.marks import SERIES, Marks, Table, pieces_of
from app.checking.plots.rulers import Frame, Keys, combined, lacking
from app.text.messages import Message, gettext

_MOST_AREAS = 60
_SHORTEST = 0.25  # as a share of the extent of the solution's data


def difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    """Further bands do no harm."""
    missing = lacking(*_keys(want["band"], got["band"], frame))
    if not missing.any():
        return None
    band = want["band"][missing.argmax()]
    axis = int(np.isnan(band[0]))
    start, end = map(frame[axis].show, np.sort(band[[axis, axis + 2]]))
    return gettext(
        "The plot lacks the shaded band from %(axis)s = %(start)s to %(end)s.", axis="xy"[axis], start=start, end=end
    )


def with_rectangles_as_bands(marks: Marks, other: Marks, frame: Frame) -> Marks:
    """Only those rectangles that lie where the other panel has a band."""
    if not other.has("band") or len(rings := pieces_of(marks["area"])) > _MOST_AREAS:
        return marks
    areas, bands, kept = marks["area"], [marks["band"]], np.ones(len(marks["area"]), bool)
    for start, end in rings:
        for band in _bands_along(areas[start:end], frame):
            if not lacking(*_keys(band, other["band"], frame)).any():
                bands.append(band)
                kept[start : end + 1] = False
    return Marks({**marks.tables, "area": areas[kept], "band": np.concatenate(bands)})


def _bands_along(ring: Table, frame: Frame) -> Iterator[Table]:
    """The bands that an outline may be taken for, if it is a rectangle."""
    low, high = ring[:, :2].min(axis=0), ring[:, :2].max(axis=0)
    enclosed = abs(((ring[:, 0] - low[0]) * (np.roll(ring[:, 1], 1) - np.roll(ring[:, 1], -1))).sum()) / 2
    if enclosed >= (1 - 1e-6) * np.prod(high - low):
        for along in (0, 1):
            if high[along] - low[along] >= _SHORTEST * frame[along].span:
                band = np.array([[*low, *high, ring[0, SERIES]]])
                band[:, [along, along + 2]] = np.nan
                yield band


def _keys(want: Table, got: Table, frame: Frame) -> tuple[Keys, Keys]:
    both = np.concatenate([want, got])
    edges = [frame[axis].keys(*np.sort(both[:, [axis, axis + 2]]).T) for axis in (0, 1)]
    keys = combined(*edges[0], *edges[1])
    return keys[: len(want)], keys[len(want) :]
