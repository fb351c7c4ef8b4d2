"""Reads the charts that are made of many artists: bars, boxes and pies."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, StepPatch, Wedge

from sandbox.inside.plots.looks import Table, colours_of, look_of
from sandbox.inside.plots.series import FoundSeries, numbers, table_of
from sandbox.protocol import storable

BoxArtists = dict[str, list[Any]]
"""What `Axes.bxp` returns."""

_AMOUNT = re.compile(r"[\d.,%()\s]*")


def bars(container: BarContainer) -> FoundSeries | None:
    parts = [bar for bar in container if bar.axes and bar.get_visible()]
    if not parts:
        return None
    horizontal = container.orientation == "horizontal"
    x, y, width, height = numbers([(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in parts]).T
    if horizontal:
        x, y, width, height = y, x, height, width
    table = table_of(x + width / 2, horizontal, y, y + height, _colours(parts))
    return FoundSeries("bars", table, look_of(parts[0]), container, parts)


def stairs(patch: StepPatch) -> FoundSeries:
    values, edges, baseline = patch.get_data()
    horizontal = vars(patch)["orientation"] == "horizontal"
    return _bins(patch, numbers(edges), horizontal, 0 if baseline is None else baseline, values)


def stepped_bars(artist: Any, ring: Table) -> FoundSeries | None:
    """Reads a histogram that is drawn as one outline. Such an outline sticks to the axis that it stands on."""
    horizontal = bool(artist.sticky_edges.x)
    if horizontal == bool(artist.sticky_edges.y) or len(ring) < 4 or not np.isfinite(ring).all():
        return None
    along, across = ring.T[::-1] if horizontal else ring.T
    if not ((np.diff(along) == 0) | (np.diff(across) == 0)).all():
        return None
    edges, place = np.unique(along, return_inverse=True)
    levels = np.flatnonzero(np.diff(place))
    bins = np.minimum(place[levels], place[levels + 1])
    low, high = np.full(len(edges) - 1, np.inf), np.full(len(edges) - 1, -np.inf)
    np.minimum.at(low, bins, across[levels])
    np.maximum.at(high, bins, across[levels])
    is_open = len(levels) < 2 * len(low)  # then only the tops are drawn
    return _bins(artist, edges, horizontal, across[0] if is_open else low, high) if np.isfinite(low).all() else None


def stepped_line(line: Line2D) -> FoundSeries | None:
    """Reads seaborn's hollow histogram, whose line repeats the last height at the last edge."""
    horizontal = line.sticky_edges.x == [0, np.inf]
    if not (horizontal or line.sticky_edges.y == [0, np.inf]) or not line.get_drawstyle().startswith("steps"):
        return None
    edges, heights = numbers(line.get_xydata()).T[:: -1 if horizontal else 1]
    return _bins(line, edges, horizontal, 0, heights[:-1])


def _bins(artist: Any, edges: Table, horizontal: bool, starts: Any, ends: Any) -> FoundSeries:
    look = look_of(artist)
    colour = look.colour if look else np.nan
    table = table_of((edges[:-1] + edges[1:]) / 2, horizontal, starts, ends, colour)
    return FoundSeries("bars", table, look, artist)


def boxes(artists: BoxArtists) -> list[FoundSeries]:
    """Reads a box plot from its artists and not from its data, since seaborn moves the artists afterwards."""
    rows, outliers, parts = [], [np.empty((0, 3))], []
    for place, median in enumerate(artists["medians"]):
        middle = numbers(median.get_xydata())
        horizontal = int(middle[0, 0] == middle[1, 0])
        lower, upper = (numbers(line.get_xydata()) for line in artists["whiskers"][2 * place : 2 * place + 2])
        position, (q1, low), (q3, high) = lower[0, horizontal], lower[:, 1 - horizontal], upper[:, 1 - horizontal]
        box = next((box for box in artists["boxes"][place : place + 1] if isinstance(box, Patch)), median)
        look = look_of(box)
        rows.append((position, horizontal, low, q1, middle[0, 1 - horizontal], q3, high, look.colour if look else 0))
        parts.append(box)
        for fliers in artists["fliers"][place : place + 1]:
            outliers.append(table_of(position, horizontal, numbers(fliers.get_xydata())[:, 1 - horizontal]))
    if not rows:
        return []
    return [
        FoundSeries("box", numbers(rows), look_of(parts[0]), parts=parts),
        FoundSeries("outliers", np.concatenate(outliers)),
    ]


def pie(axes: Axes, wedges: list[Wedge]) -> FoundSeries:
    shares = [(wedge.theta2 - wedge.theta1) / 360 for wedge in wedges]
    names = [storable(_name_beside(axes, wedge)) for wedge in wedges]
    return FoundSeries(
        "pie", table_of(shares, _colours(wedges)), look_of(wedges[0]), parts=wedges, keys={"names": names}
    )


def _name_beside(axes: Axes, wedge: Wedge) -> str:
    """Returns a slice's label if that is shown, or else a text in line with the slice that is not just its amount."""
    middle = math.radians((wedge.theta1 + wedge.theta2) / 2)
    in_line = []
    for text in axes.texts:
        x, y = np.subtract(text.get_unitless_position(), wedge.center)
        if text.get_visible() and math.cos(math.atan2(y, x) - middle) > 1 - 1e-9:
            in_line.append(text.get_text())
    if (label := str(wedge.get_label())) and label in in_line:
        return label
    return next((text for text in in_line if not _AMOUNT.fullmatch(text)), "")


def _colours(patches: Sequence[Patch]) -> list[float]:
    known: dict[object, float] = {}
    for patch in patches:
        if (paints := (patch.get_facecolor(), patch.get_edgecolor())) not in known:
            known[paints] = colours_of(patch)[0]
    return [known[patch.get_facecolor(), patch.get_edgecolor()] for patch in patches]
