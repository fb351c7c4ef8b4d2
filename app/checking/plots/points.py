"""Compares points, and which marks share a colour."""

import numpy as np

from app.checking.plots.bars import bar_keys
from app.checking.plots.marks import COLOUR, Marks, Table
from app.checking.plots.rulers import Frame, Keys, Ruler, combined, distinct, lacking
from app.text.messages import Message, gettext, ngettext, sentences

_MOST_GROUPS = 20  # with more colours than this, they are a scale
_SAMPLE = 200


def difference(want: Marks, got: Marks, frame: Frame, *, with_markers: bool) -> Message | None:
    """`with_markers` asks for the markers on the solution's lines too. The learner's lines may always have some."""
    wanted, theirs = want.of("points", "markers") if with_markers else want["points"], got.of("points", "markers")
    if not got.has("line") and frame.agree(wanted, theirs):
        return None
    keys, their_keys, corners, their_corners = frame.keys(wanted, theirs, want["line"], got["line"])
    loose = their_keys[: len(got["points"])]
    if lacking(keys, their_keys).any() or lacking(loose, np.concatenate([keys, corners])).any():
        return wrong_places(wanted, theirs, (keys, their_keys), frame)
    joined = len(distinct(keys)) > 1 and lacking(keys, corners).any() and not lacking(keys, their_corners).any()
    if joined and (got.has("markers") or not _in_line(wanted, frame)):
        return gettext("The points are joined by a line, where they should stand alone, as in a scatter plot.")
    return None


def _in_line(points: Table, frame: Frame) -> bool:
    spread = (points[:, :2] - points[0, :2]) / (frame.x.span, frame.y.span)
    furthest = spread[np.argmax(abs(spread).sum(axis=1))]
    return bool(abs(spread @ (furthest[1], -furthest[0])).max() < 1e-6)


def group_difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    """The places are known to agree."""
    if want.has("bars"):
        wanted, theirs = want["bars"], got["bars"]
        keys, their_keys = bar_keys(wanted, theirs, frame)
    else:
        wanted, theirs = want.of("points", "markers"), got.of("points", "markers")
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
        return None if same else gettext("The colours follow other values than expected.")
    cure = None if want.has("bars") else gettext("Pass the groups' labels as `c=`, or draw one scatter for each.")
    if len(their_groups) == 1:
        return sentences(gettext("The groups all have one colour."), cure)
    if len(groups) != len(their_groups):
        count = ngettext(
            "The data comes in %(count)s colour, expected %(expected)s.",
            "The data comes in %(count)s colours, expected %(expected)s.",
            len(their_groups),
            expected=len(groups),
        )
        return sentences(count, cure if len(their_groups) < len(groups) else None)
    return gettext(
        "The colours group the data in another way than expected. Colour each point or bar by its own label."
    )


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


def wrong_places(want: Table, got: Table, keys: tuple[Keys, Keys], frame: Frame) -> Message:
    """Says how two sets of places differ."""
    missing, extra = lacking(*keys), lacking(*keys[::-1])
    total = len(distinct(keys[0]))
    wanted, theirs = (np.sort(table[own > 0, :2], axis=0) for table, own in zip((want, got), keys, strict=True))
    if len(wanted) == len(theirs) > 0:
        if frame.agree(wanted, theirs[:, ::-1]) and not frame.agree(wanted, theirs):
            return gettext("The x and y values are swapped.")
        wrong = [axis for axis in (0, 1) if (abs(wanted - theirs)[:, axis] > frame[axis].tolerance).any()]
        if not wrong:
            return gettext("The x values and the y values are right, but they are paired in another way.")
        if len(wrong) == 1 and missing.sum() > 1:
            return wrong_along(frame[wrong[0]], wanted[0, wrong[0]], theirs[0, wrong[0]])
    if missing.any():
        return lacks_points(len(distinct(keys[0][missing])), total, frame.show(want[missing.argmax()]))
    return ngettext(
        "The plot has %(count)s point too many, such as %(point)s.",
        "The plot has %(count)s points too many, such as %(point)s.",
        len(distinct(keys[1][extra])),
        point=frame.show(got[extra.argmax()]),
    )


def lacks_points(missing: int, total: int, point: str) -> Message:
    return gettext(
        "The plot lacks %(missing)s of the %(total)s expected points, such as %(point)s.",
        missing=missing,
        total=total,
        point=point,
    )


def wrong_along(ruler: Ruler, lowest: float, their_lowest: float) -> Message:
    axis, shown, expected = ruler.name, ruler.show(their_lowest), ruler.show(lowest)
    if abs(lowest - their_lowest) > ruler.tolerance:
        return gettext(
            "The %(axis)s values are not the expected ones: they start at %(got)s, expected %(expected)s.",
            axis=axis,
            got=shown,
            expected=expected,
        )
    return gettext("The %(axis)s values are not the expected ones.", axis=axis)
