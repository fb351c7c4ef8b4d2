"""Compares bars and boxes, which are lined up along one axis and measured along the other."""

import numpy as np

from app.checking.plots.marks import Marks, Table
from app.checking.plots.rulers import Frame, Keys, Ruler, combined, distinct, lacking, nearest
from app.checking.plots.scene import TURN
from app.text.messages import Message, gettext, ngettext


def difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    wanted, theirs = want["bars"], got["bars"]
    keys, their_keys = bar_keys(wanted, theirs, frame)
    missing, extra = lacking(keys, their_keys), lacking(their_keys, keys)
    if not missing.any() and not extra.any():
        return None
    along, across = _rulers(wanted, frame)
    if stacking := _stacking(wanted, theirs, along):
        return stacking
    if (count := len(distinct(keys))) != (their_count := len(distinct(their_keys))):
        return ngettext(
            "The plot has %(count)s bar, expected %(expected)s.",
            "The plot has %(count)s bars, expected %(expected)s.",
            their_count,
            expected=count,
        )
    bar = wanted[missing][np.argmin(wanted[missing, 0])]
    place, axis = along.show(bar[0]), along.name
    there = theirs[extra & (abs(theirs[:, 0] - bar[0]) <= along.tolerance)]
    if not len(there):
        return gettext(
            "The plot has no bar at %(place)s. Its bars stand at other %(axis)s values than expected.",
            place=place,
            axis=axis,
        )
    other = there[np.argmin(abs(there[:, TURN] - bar[TURN]) + abs(there[:, 2] - bar[2]) / across.span)]
    (base, tip), (their_base, their_tip) = _base_and_tip(bar), _base_and_tip(other)
    if abs(their_tip - tip) > across.tolerance:
        return gettext(
            "The bar at %(place)s reaches %(got)s, expected %(expected)s.",
            place=place,
            got=across.show(their_tip),
            expected=across.show(tip),
        )
    if abs(their_base - base) > across.tolerance:
        return gettext(
            "The bar at %(place)s starts at %(got)s, expected %(expected)s.",
            place=place,
            got=across.show(their_base),
            expected=across.show(base),
        )
    return gettext("The bars at %(place)s stand in another order than expected.", place=place)


def _base_and_tip(bar: Table) -> tuple[float, float]:
    """On a logarithmic axis a bar comes from endlessly far below."""
    low, high = bar[2:4]
    return (high, low) if np.isfinite(low) and abs(low) > abs(high) else (low, high)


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


def _stacking(want: Table, got: Table, along: Ruler) -> Message | None:
    def arrangement(bars: Table) -> Message | None:
        if bars[:, TURN].any():
            return gettext("The bars should stand side by side.")
        if len(distinct(along.keys(bars[:, 0])[0])) == len(bars):
            return None
        if len(np.unique(bars[:, 2])) > 1 and len(np.unique(bars[:, 3])) > 1:
            return gettext("The bars should be stacked, each starting where the one before it ends.")
        return gettext("The bars should lie over one another, all starting from the same level.")

    wanted, theirs = arrangement(want), arrangement(got)
    return wanted if theirs and wanted != theirs else None


def orientation_difference(want: Table, got: Table) -> Message | None:
    """For bars or for boxes."""
    if len(want) and len(got) and want[0, 1] not in got[:, 1]:
        return gettext("The chart should be horizontal.") if want[0, 1] else gettext("The chart should be vertical.")
    return None


def box_difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    wanted, theirs = (marks["box"][np.argsort(marks["box"][:, 0], kind="stable")] for marks in (want, got))
    if len(wanted) != len(theirs):
        return ngettext(
            "The plot has %(count)s box, expected %(expected)s.",
            "The plot has %(count)s boxes, expected %(expected)s.",
            len(theirs),
            expected=len(wanted),
        )
    across = _rulers(wanted, frame)[1]
    wrong = ~(abs(wanted[:, 2:7] - theirs[:, 2:7]) <= across.tolerance) & (wanted[:, 2:7] != theirs[:, 2:7])
    if wrong.any():
        place = int(wrong.any(axis=1).argmax())
        part = 2 if wrong[place, 2] else int(wrong[place].argmax())
        shown, expected = (across.show(table[place, 2 + part]) for table in (theirs, wanted))
        values: dict[str, str | int] = {"box": place + 1, "got": shown, "expected": expected}
        return (
            gettext("The lower whisker of box %(box)s is %(got)s, expected %(expected)s.", **values),
            gettext("The lower quartile of box %(box)s is %(got)s, expected %(expected)s.", **values),
            gettext("The median of box %(box)s is %(got)s, expected %(expected)s.", **values),
            gettext("The upper quartile of box %(box)s is %(got)s, expected %(expected)s.", **values),
            gettext("The upper whisker of box %(box)s is %(got)s, expected %(expected)s.", **values),
        )[part]
    outliers = want["outliers"], got["outliers"]
    levels = across.keys(*(table[:, 2] for table in outliers))
    keys, their_keys = (
        combined(nearest(table[:, 0], boxes[:, 0]).astype(np.uint64), own)
        for table, boxes, own in zip(outliers, (wanted, theirs), levels, strict=True)
    )
    if lacking(keys, their_keys).any():
        return gettext("The box plot lacks outliers that it should show.")
    return gettext("The box plot shows outliers that are not expected.") if lacking(their_keys, keys).any() else None
