"""Compares titles and the labels of axes."""

from app.checking.plots.ticks import words
from app.text.messages import Message, gettext
from app.text.wording import quote
from sandbox.drawing import Panel


def title_difference(want: Panel, got: Panel, *, alone: bool) -> Message | None:
    """`alone` says that the solution's figure has no other panel, so that its title may stand over either."""
    if alone and not (want.title and want.figure_title):
        wanted = want.title or want.figure_title
        return _title(wanted, got.title or got.figure_title) if _differs(wanted, got.figure_title) else None
    if not _differs(want.figure_title, got.figure_title):
        return _title(want.title, got.title)
    if not got.figure_title:
        return gettext(
            "The figure has no overall title. Add %(expected)s with `plt.suptitle(...)`.",
            expected=quote(want.figure_title),
        )
    return gettext(
        "The figure's overall title is %(got)s, expected %(expected)s.",
        got=quote(got.figure_title),
        expected=quote(want.figure_title),
    )


def _title(want: str, got: str) -> Message | None:
    if not _differs(want, got):
        return None
    if not got:
        return gettext(
            "The plot has no title. Add %(expected)s with `plt.title(...)`, before `plt.show()`.", expected=quote(want)
        )
    return gettext("The plot's title is %(got)s, expected %(expected)s.", got=quote(got), expected=quote(want))


def label_difference(want: Panel, got: Panel) -> Message | None:
    for axis, own, other in (("x", want.x, got.x), ("y", want.y, got.y)):
        wanted, theirs = own.label, other.label or other.shared_label
        if not _differs(wanted, theirs):
            continue
        if (words(want.x.label), words(want.y.label)) == (words(got.y.label), words(got.x.label)):
            return gettext("The two axis labels are swapped.")
        if not theirs:
            return gettext(
                "The plot has no %(axis)s-axis label. Add %(expected)s with `plt.%(axis)slabel(...)`, before "
                "`plt.show()`.",
                axis=axis,
                expected=quote(wanted),
            )
        return gettext(
            "The plot's %(axis)s-axis label is %(got)s, expected %(expected)s.",
            axis=axis,
            got=quote(theirs),
            expected=quote(wanted),
        )
    return None


def _differs(want: str, got: str) -> bool:
    """A text that the solution does not have is free."""
    return bool(want) and words(want) != words(got)
