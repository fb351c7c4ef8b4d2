"""Compares error bars by both their ends. Plain lines may stand for them."""

import numpy as np

from app.checking.plots.lines import segments_of
from app.checking.plots.marks import Marks
from app.checking.plots.rulers import Frame, lacking
from app.text.messages import Message, gettext


def difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    wanted, theirs = want["errors"], got["errors"]
    if frame.agree(wanted, theirs):
        return None
    own, other, own_lines, other_lines = map(segments_of, frame.keys(wanted, theirs, want["line"], got["line"]))
    missing = lacking(own, np.concatenate([other, other_lines]))
    if missing.any():
        if not len(theirs) and missing.sum() == np.count_nonzero(own) and want.has("line") >= got.has("line"):
            return gettext("The plot should show error bars.")
        start, end = map(frame.show, wanted[missing.argmax() :][:2])
        return gettext(
            "The error bars differ from the expected ones. One should reach from %(start)s to %(end)s.",
            start=start,
            end=end,
        )
    if (extra := lacking(other, np.concatenate([own, own_lines]))).any():
        start, end = map(frame.show, theirs[extra.argmax() :][:2])
        return gettext("The plot has an error bar too many, from %(start)s to %(end)s.", start=start, end=end)
    return None
