"""Reads heat maps and pictures, as grids of values that start at the top left."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from sandbox.inside.plots.looks import Table
from sandbox.inside.plots.series import FoundSeries, numbers


def image(axes: Axes, artist: AxesImage) -> FoundSeries:
    left, right, bottom, top = artist.get_extent()
    array: Any = artist.get_array()
    scale = 255 if array.ndim == 3 and array.dtype == np.uint8 else 1
    rows = (top, bottom) if artist.origin == "upper" else (bottom, top)
    return _as_seen(axes, numbers(array) / scale, (left, right), rows)


def hidden(axes: Axes) -> list[AxesImage]:
    """Returns the images that lie under an opaque image of the same extent."""
    if len(axes.images) < 2:
        return []
    covered, found = set(), []
    for artist in sorted(axes.images, key=lambda artist: artist.get_zorder())[::-1]:
        if (extent := tuple(artist.get_extent())) in covered:
            found.append(artist)
        elif _is_opaque(artist):
            covered.add(extent)
    return found


def _is_opaque(artist: Any) -> bool:
    cells, alpha = artist.get_array(), artist.get_alpha()
    if not artist.get_visible() or np.ma.is_masked(cells) or (alpha is not None and np.min(alpha) < 1):
        return False
    return bool(artist.to_rgba(cells, bytes=True)[..., 3].min() == 255)


def mesh(axes: Axes, artist: Any) -> FoundSeries:
    corners, cells = numbers(artist.get_coordinates()), numbers(artist.get_array())
    if cells.ndim == 1:
        shape = np.subtract(corners.shape[:2], cells.size != corners[..., 0].size)
        cells = cells.reshape(shape)
    if np.ptp(corners[0, :, 0]) == 0:  # x changes from row to row, as with `indexing="ij"`
        corners, cells = corners.swapaxes(0, 1), cells.swapaxes(0, 1)
    return _as_seen(axes, cells, tuple(corners[0, [0, -1], 0]), tuple(corners[[0, -1], 0, 1]))


def values(array: Any) -> FoundSeries:
    """Reads the values that colour shapes which form no grid, as in `hexbin`."""
    column = numbers(array).reshape(-1, 1)
    return FoundSeries("image", column, keys={"shape": (len(column), 1, 1)})


def _as_seen(axes: Axes, cells: Table, columns: tuple[float, ...], rows: tuple[float, ...]) -> FoundSeries:
    """Flips a grid to start at the top left as it is seen. `columns` and `rows` hold the grid's outer edges."""
    if (columns[0] > columns[1]) != bool(axes.xaxis.get_inverted()):
        cells, columns = cells[:, ::-1], columns[::-1]
    if (rows[0] < rows[1]) != bool(axes.yaxis.get_inverted()):
        cells, rows = cells[::-1], rows[::-1]
    cells = np.atleast_3d(cells)[..., :3]
    return FoundSeries(
        "image", cells.reshape(-1, 1), keys={"shape": cells.shape, "edges": [*map(float, (*columns, *rows))]}
    )
