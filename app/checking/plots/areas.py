"""Compares filled areas by their outlines."""

import numpy as np

from app.checking.plots.marks import Marks, Table, pieces_of
from app.checking.plots.rulers import Frame, Keys, lacking
from app.checking.plots.strokes import Stroke, same_outline
from app.text.messages import Message, gettext

_MOST_PAIRED = 12  # more outlines than this must have the same corners


def difference(want: Marks, got: Marks, frame: Frame) -> Message | None:
    wanted, theirs = want["area"], got["area"]
    if frame.agree(wanted, theirs):
        return None
    keys, their_keys = frame.keys(wanted, theirs)
    if not lacking(_corners(keys), their_keys).any() and not lacking(_corners(their_keys), keys).any():
        return None
    if _same_outlines(wanted, theirs, frame):
        return None
    return gettext("The filled area has another outline than expected. Check what it is filled between.")


def _corners(keys: Keys) -> Keys:
    """Without the places that only lie along a level or upright edge."""
    keys = keys[np.diff(keys, prepend=np.uint64(0)) != 0]
    on_edge = np.zeros(len(keys), bool)
    for half in (keys >> np.uint64(32), keys << np.uint64(32)):
        on_edge[1:-1] |= (half[:-2] == half[1:-1]) & (half[1:-1] == half[2:])
    return np.compress(~on_edge, keys)


def _same_outlines(want: Table, got: Table, frame: Frame) -> bool:
    """Whether they look the same, although they pass through other points."""
    rings, their_rings = pieces_of(want), pieces_of(got)
    if len(rings) != len(their_rings) or len(rings) > _MOST_PAIRED:
        return False
    unpaired = [Stroke.of(got[start:end], frame) for start, end in their_rings]
    for start, end in rings:
        ring = Stroke.of(want[start:end], frame)
        if (partner := next((each for each in unpaired if same_outline(ring, each)), None)) is None:
            return False
        unpaired.remove(partner)
    return True
