"""How marks look, which is all that ties a legend's entry to its data for a reader."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib import colors
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path
from numpy.typing import NDArray

Table = NDArray[np.float64]

_ABSENT = ("None", "none", "", " ")
_MOST_MARKERS = 30


@dataclass(frozen=True)
class Look:
    family: str
    """One of "stroke", "dot" and "fill"."""
    colour: int
    detail: object = None
    """The mark's dashes, marker or hatching."""


def colour_codes(paints: Any) -> Table:
    """Returns each colour as the number 0xRRGGBB, or as NaN if it is fully transparent."""
    rgba = colors.to_rgba_array(paints)
    return np.where(rgba[:, 3] > 0, np.round(rgba[:, :3] * 255) @ [65536, 256, 1], np.nan)


def colours_of(artist: Any) -> Table:
    """Returns the artist's fill colours or, if it is hollow, the colours of its outline."""
    if isinstance(artist, Collection):
        artist.update_scalarmappable()
    if isinstance(artist, Line2D):
        inside, outline = colour_codes(artist.get_markerfacecolor()), colour_codes(artist.get_markeredgecolor())
    else:
        inside, outline = colour_codes(artist.get_facecolor()), colour_codes(artist.get_edgecolor())
    hollow = isinstance(artist, LineCollection) or np.isnan(inside).all()
    return outline if hollow else inside


def has_stroke(line: Line2D) -> bool:
    return line.get_linestyle() not in _ABSENT and line.get_linewidth() > 0 and colors.to_rgba(line.get_color())[3] > 0


def has_markers(line: Line2D) -> bool:
    marker: Any = line.get_marker()
    absent = marker is None or (isinstance(marker, str) and marker in _ABSENT)
    return not absent and line.get_markersize() > 0


def look_of(artist: Any, *, markers: bool = False) -> Look | None:
    """Returns how an artist looks. With `markers`, a line is described by its markers and not its stroke."""
    if isinstance(artist, Line2D):
        if has_stroke(artist) and not markers:
            return _look("stroke", colour_codes(artist.get_color()), _dashes(artist))
        style = MarkerStyle(artist.get_marker())
        return _look("dot", colours_of(artist), _outline(style.get_path().transformed(style.get_transform())))
    if isinstance(artist, PathCollection):
        return _look("dot", colours_of(artist), _outline(artist.get_paths()[0]) if artist.get_paths() else None)
    if isinstance(artist, LineCollection):
        return _look("stroke", colours_of(artist))
    if isinstance(artist, Patch | Collection):
        return _look("fill", colours_of(artist), artist.get_hatch() or "")
    return None


def marker_groups(artist: Any, count: int) -> list[tuple[Look | None, NDArray[np.bool_]]]:
    """Returns the look of each kind of marker that the artist draws, and which of its points have that marker."""
    look = look_of(artist, markers=True)
    paths = artist.get_paths() if isinstance(artist, PathCollection) else []
    distinct = {id(path): path for path in paths}
    if look is None or not 1 < len(distinct) <= _MOST_MARKERS:
        return [(look, np.ones(count, bool))]
    of_points = np.array(list(map(id, paths)))[np.arange(count) % len(paths)]
    return [(replace(look, detail=_outline(path)), of_points == key) for key, path in distinct.items()]


def _dashes(line: Line2D) -> object:
    """Returns the line's dash pattern. `get_linestyle` is no use here, as it calls every custom pattern "--"."""
    return tuple(vars(line)["_unscaled_dash_pattern"][1] or ())


def _look(family: str, colours: Table, detail: object = None) -> Look | None:
    visible = colours[~np.isnan(colours)]
    return Look(family, int(visible[0]), detail) if len(visible) else None


def _outline(path: Path) -> bytes:
    return bytes((np.asarray(path.vertices, float).round(3) + 0.0).data)
