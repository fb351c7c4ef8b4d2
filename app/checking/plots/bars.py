"""Compares bars and boxes, which are lined up along one axis and measured along the other."""

import numpy as np

from app.checking.plots.marks import Marks, Table
from app.checking.plots.rulers import Frame, Keys, Ruler, combined, distinct, lacking, nearest
from app.checking.plots.scene import TURN
from app.checking.wording import counted

_BOX_PARTS = ("lower whisker", "lower quartile", "median", "upper quartile", "upper whisker")


def difference(want: Marks, got: Marks, frame: Frame) -> str | None:
    wanted, theirs = want["bars"], got["bars"]
    keys, their_keys = bar_keys(wanted, theirs, frame)
    missing, extra = lacking(keys, their_keys), lacking(their_keys, keys)
    if not missing.any() and not extra.any():
        return None
    along, across = _rulers(wanted, frame)
    if stacking := _stacking(wanted, theirs, along):
        return stacking
    if (count := len(distinct(keys))) != (their_count := len(distinct(their_keys))):
        return f"The plot has {counted(their_count, 'bar')}, expected {count:,}."
    bar = wanted[missing][np.argmin(wanted[missing, 0])]
    place = along.show(bar[0])
    there = theirs[extra & (abs(theirs[:, 0] - bar[0]) <= along.tolerance)]
    if not len(there):
        return f"The plot has no bar at {place}. Its bars stand at other {along.name} values than expected."
    other = there[np.argmin(abs(there[:, TURN] - bar[TURN]) + abs(there[:, 2] - bar[2]) / across.span)]
    for end, verb in (
        (3, "reaches") if abs(bar[3]) >= abs(bar[2]) else (2, "reaches"),
        (2, "starts at"),
        (3, "ends at"),
    ):
        if abs(other[end] - bar[end]) > across.tolerance:
            return f"The bar at {place} {verb} {across.show(other[end])}, expected {across.show(bar[end])}."
    return f"The bars at {place} stand in another order than expected."


def bar_keys(want: Table, got: Table, frame: Frame) -> tuple[Keys, Keys]:
    along, across = _rulers(want, frame)
    places = along.keys(want[:, 0], got[:, 0])
    ends = across.keys(want[:, 2], want[:, 3], got[:, 2], got[:, 3])
    own, other = (
        combined(
            places[side],
            *ends[2 * side : 2 * side + 2],
            table[:, 1].astype(np.uint64),
            table[:, TURN].astype(np.uint64),
        )
        for side, table in enumerate((want, got))
    )
    return own, other


def _rulers(table: Table, frame: Frame) -> tuple[Ruler, Ruler]:
    return (frame.y, frame.x) if table[0, 1] else (frame.x, frame.y)


def _stacking(want: Table, got: Table, along: Ruler) -> str | None:
    def manner(bars: Table) -> str | None:
        if bars[:, TURN].any():
            return "side by side"
        if len(distinct(along.keys(bars[:, 0])[0])) == len(bars):
            return None
        return "stacked" if len(np.unique(bars[:, 2])) > 1 and len(np.unique(bars[:, 3])) > 1 else "over one another"

    wanted, theirs = manner(want), manner(got)
    return f"The bars are {theirs}, where they should be {wanted}." if wanted and theirs and wanted != theirs else None


def orientation_difference(noun: str, want: Table, got: Table) -> str | None:
    if len(want) and len(got) and want[0, 1] not in got[:, 1]:
        return f"The {noun} should be {'horizontal' if want[0, 1] else 'vertical'}."
    return None


def box_difference(want: Marks, got: Marks, frame: Frame) -> str | None:
    wanted, theirs = (marks["box"][np.argsort(marks["box"][:, 0], kind="stable")] for marks in (want, got))
    if len(wanted) != len(theirs):
        return f"The plot has {len(theirs):,} box{'' if len(theirs) == 1 else 'es'}, expected {len(wanted):,}."
    across = _rulers(wanted, frame)[1]

    def name(place: int) -> str:
        return "the box" if len(wanted) == 1 else f"box {place + 1}"

    wrong = ~(abs(wanted[:, 2:7] - theirs[:, 2:7]) <= across.tolerance) & (wanted[:, 2:7] != theirs[:, 2:7])
    if wrong.any():
        place = int(wrong.any(axis=1).argmax())
        part = 2 if wrong[place, 2] else int(wrong[place].argmax())
        shown, expected = (across.show(table[place, 2 + part]) for table in (theirs, wanted))
        return f"The {_BOX_PARTS[part]} of {name(place)} is {shown}, expected {expected}."
    outliers = want["outliers"], got["outliers"]
    values = across.keys(*(table[:, 2] for table in outliers))
    keys, their_keys = (
        combined(nearest(table[:, 0], boxes[:, 0]).astype(np.uint64), own)
        for table, boxes, own in zip(outliers, (wanted, theirs), values, strict=True)
    )
    if lacking(keys, their_keys).any():
        return "The box plot lacks outliers that it should show."
    return "The box plot shows outliers that are not expected." if lacking(their_keys, keys).any() else None
