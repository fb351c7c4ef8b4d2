"""Compares points, the corners of areas, and which marks share a colour."""

import numpy as np

from app.checking.plots.bars import bar_keys
from app.checking.plots.marks import COLOUR, Marks, Table
from app.checking.plots.rulers import Frame, Keys, Ruler, combined, distinct, lacking
from app.checking.wording import counted

_MOST_GROUPS = 20  # with more colours than this, they are a scale
_SAMPLE = 200


def difference(want: Marks, got: Marks, frame: Frame, *, with_markers: bool) -> str | None:
    """`with_markers` asks for the markers on the solution's lines too. The learner's lines may always have some."""
    wanted, theirs = want.of("points", "markers") if with_markers else want["points"], got.of("points", "markers")
    if not got.has("line") and frame.agree(wanted, theirs):
        return None
    keys, their_keys, corners, their_corners = frame.keys(wanted, theirs, want["line"], got["line"])
    loose = their_keys[: len(got["points"])]
    if lacking(keys, their_keys).any() or lacking(loose, np.concatenate([keys, corners])).any():
        return wrong_places("plot", wanted, theirs, (keys, their_keys), frame)
    joined = len(distinct(keys)) > 1 and lacking(keys, corners).any() and not lacking(keys, their_corners).any()
    if joined and (got.has("markers") or not _in_line(wanted, frame)):
        return "The points are joined by a line, where they should stand alone, as in a scatter plot."
    return None


def _in_line(points: Table, frame: Frame) -> bool:
    spread = (points[:, :2] - points[0, :2]) / (frame.x.span, frame.y.span)
    furthest = spread[np.argmax(abs(spread).sum(axis=1))]
    return bool(abs(spread @ (furthest[1], -furthest[0])).max() < 1e-6)


def area_difference(want: Marks, got: Marks, frame: Frame) -> str | None:
    keys, their_keys = frame.keys(want["area"], got["area"])
    corners, their_corners = _corners(keys), _corners(their_keys)
    if lacking(corners, their_keys).any() or lacking(their_corners, keys).any():
        return "The filled area has another outline than expected. Check what it is filled between."
    return None


def _corners(keys: Keys) -> Keys:
    """Without the places that only lie along a level or upright edge."""
    keys = keys[np.diff(keys, prepend=np.uint64(0)) != 0]
    on_edge = np.zeros(len(keys), bool)
    for half in (keys >> np.uint64(32), keys << np.uint64(32)):
        on_edge[1:-1] |= (half[:-2] == half[1:-1]) & (half[1:-1] == half[2:])
    starts_or_ends = np.convolve(np.r_[0, keys, 0] == 0, [1, 0, 1], "valid") > 0  # a ring may start on an edge
    return np.compress(~(on_edge | starts_or_ends), keys)


def group_difference(want: Marks, got: Marks, frame: Frame) -> str | None:
    """The places are known to agree."""
    if want.has("bars"):
        noun, wanted, theirs = "bars", want["bars"], got["bars"]
        keys, their_keys = bar_keys(wanted, theirs, frame)
    else:
        noun, wanted, theirs = "points", want.of("points", "markers"), got.of("points", "markers")
        keys, their_keys = frame.keys(wanted, theirs)
    shared = ~lacking(their_keys, keys)
    colours, their_colours = (table[:, COLOUR].astype(np.uint64) + np.uint64(1) for table in (wanted, theirs[shared]))
    groups, their_groups = _groups(keys, colours), _groups(their_keys[shared], their_colours)
    is_scale = len(groups) > _MOST_GROUPS
    # Where nearly each point has a shade of its own, any colouring makes the same groups.
    if np.array_equal(groups, their_groups) and not (is_scale and 2 * len(groups) > len(keys)):
        return None
    if is_scale and len(their_groups) > _MOST_GROUPS / 2:
        same = _same_scale(keys, colours, their_keys[shared], their_colours)
        return None if same else f"The colours of the {noun} follow other values than expected."
    if len(their_groups) == 1 or (len(their_groups) == 2 and len(groups) > 3):
        cure = "Pass their labels as `c=`, or draw one scatter for each." if noun == "points" else ""
        return f"The groups all have one colour. {cure}".strip()
    if len(groups) != len(their_groups):
        return f"The {noun} come in {counted(len(their_groups), 'colour')}, expected {len(groups)}."
    return f"The colours group the {noun} in another way than expected. Colour each by its own label."


def _groups(keys: Keys, colours: Keys) -> Keys:
    """A hash of the places of each colour."""
    once = np.unique(combined(keys, colours), return_index=True)[1]
    palette, group = np.unique(colours[once], return_inverse=True)
    sums = np.zeros(len(palette), np.uint64)
    np.add.at(sums, group, combined(keys[once], keys[once]))
    return distinct(sums)


def _same_scale(keys: Keys, colours: Keys, their_keys: Keys, their_colours: Keys) -> bool:
    """Under any colour map, marks with neighbouring shades in one figure have neighbouring shades in the other."""
    _, own, other = np.intersect1d(keys, their_keys, return_indices=True)
    step = len(own) // _SAMPLE + 1
    wanted, theirs = _colour_gaps(colours[own[::step]]), _colour_gaps(their_colours[other[::step]])
    neighbours = np.arange(len(wanted)), (wanted + np.diag(np.full(len(wanted), np.inf))).argmin(axis=1)
    closeness, their_closeness = (np.median(gaps[neighbours]) / gaps.mean() for gaps in (wanted, theirs))
    return bool(their_closeness <= 0.05 + 3 * closeness)


def _colour_gaps(colours: Keys) -> Table:
    channels = ((colours - np.uint64(1))[:, None] >> np.array([16, 8, 0], np.uint64)) % 256
    gaps: Table = np.linalg.norm(channels[:, None].astype(float) - channels, axis=2)
    return gaps


def wrong_places(thing: str, want: Table, got: Table, keys: tuple[Keys, Keys], frame: Frame) -> str:
    """Says how two sets of places differ."""
    missing, extra = lacking(*keys), lacking(*keys[::-1])
    total = len(distinct(keys[0]))
    wanted, theirs = (np.sort(table[own > 0, :2], axis=0) for table, own in zip((want, got), keys, strict=True))
    if len(wanted) == len(theirs) > 0:
        if frame.agree(wanted, theirs[:, ::-1]) and not frame.agree(wanted, theirs):
            return f"The {thing} has its x and y values swapped."
        wrong = [axis for axis in (0, 1) if (abs(wanted - theirs)[:, axis] > frame[axis].tolerance).any()]
        if not wrong:
            return f"The {thing} has the right x values and the right y values, but pairs them in another way."
        if len(wrong) == 1 and missing.sum() > 1:
            return wrong_along(thing, frame[wrong[0]], wanted[0, wrong[0]], theirs[0, wrong[0]])
    if missing.any():
        count, example = len(distinct(keys[0][missing])), frame.show(want[missing.argmax()])
        return f"The {thing} lacks {count:,} of the {total:,} expected points, such as {example}."
    count, example = len(distinct(keys[1][extra])), frame.show(got[extra.argmax()])
    return f"The {thing} has {counted(count, 'point')} too many, such as {example}."


def wrong_along(thing: str, ruler: Ruler, lowest: float, their_lowest: float) -> str:
    start = f": they start at {ruler.show(their_lowest)}, expected {ruler.show(lowest)}"
    shifted = abs(lowest - their_lowest) > ruler.tolerance
    return f"The {thing}'s {ruler.name} values are not the expected ones{start if shifted else ''}."
