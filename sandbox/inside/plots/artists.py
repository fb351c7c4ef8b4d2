"""Goes through the artists of one set of axes, and finds the series that each draws."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyQuadMesh, QuadMesh
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.contour import ContourSet
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Patch, Shadow, StepPatch, Wedge
from matplotlib.quiver import Quiver
from matplotlib.transforms import Transform

from sandbox.inside.plots import charts, images
from sandbox.inside.plots.charts import BoxArtists
from sandbox.inside.plots.looks import Table, colours_of, has_markers, has_stroke, look_of
from sandbox.inside.plots.series import Found, flattened, joined, numbers, outline, table_of


def series_in(axes: Axes, box_plots: list[BoxArtists]) -> list[Found]:
    return [found for found in _all_series(axes, box_plots) if found and len(found.table)]


def _all_series(axes: Axes, box_plots: list[BoxArtists]) -> Iterator[Found | None]:
    taken: set[object] = set()
    for container in axes.containers:
        if isinstance(container, BarContainer) and axes.name != "3d":
            taken.update(container)
            yield charts.bars(container)
        elif isinstance(container, ErrorbarContainer):
            taken.update(container.lines[1])  # its caps are only style
    for artists in box_plots:
        taken.update(artist for kind in artists.values() for artist in kind)
        if all(median.axes is axes for median in artists["medians"]):
            yield from charts.boxes(artists)
    shown: list[Any] = [*axes.lines, *axes.collections, *axes.patches, *axes.images]
    shown = [artist for artist in shown if artist not in taken and _is_visible(artist)]
    if wedges := [artist for artist in shown if isinstance(artist, Wedge)]:
        yield charts.pie(axes, wedges)
    for artist in shown:
        if isinstance(artist, Line2D):
            yield from _line(axes, artist)
        elif isinstance(artist, Collection):
            yield from _collection(axes, artist)
        elif isinstance(artist, StepPatch):
            yield charts.stairs(artist)
        elif not isinstance(artist, Patch):
            yield images.image(axes, artist)
        elif not isinstance(artist, Wedge | Shadow) and axes.name != "3d":
            yield _shape(axes, artist, outline(artist.get_path()), filled=True)


def _is_visible(artist: Any) -> bool:
    return bool(artist.get_visible() and (artist.get_alpha() is None or np.any(artist.get_alpha())))


def _line(axes: Axes, line: Any) -> Iterator[Found | None]:
    if isinstance(line, AxLine):
        through: Any = line.get_xy1()
        (x, y), second, slope = through, line.get_xy2(), line.get_slope()
        second = second if second is not None else (x, y + 1) if np.isinf(slope) else (x + 1, y + slope)
        yield Found("guide", numbers([[x, y, *second]]), look_of(line), line)
        return
    if hasattr(line, "get_data_3d"):
        points = path = flattened(table_of(*line.get_data_3d()))
    else:
        points, path = numbers(line.get_xydata()), numbers(line.get_path().vertices)  # the path has the steps
    if has_stroke(line) and len(points) > 1:
        yield _shape(axes, line, path, filled=False)
    if has_markers(line):
        yield _points(axes, line, points, line.get_transform(), joined_up=has_stroke(line) and len(points) > 1)


def _collection(axes: Axes, collection: Any) -> Iterator[Found | None]:
    if isinstance(collection, QuadMesh | PolyQuadMesh):
        yield images.mesh(axes, collection) if collection.get_array() is not None else None
    elif isinstance(collection, PathCollection):
        in_depth = vars(collection).get("_offsets3d")
        points = flattened(table_of(*in_depth)) if in_depth else numbers(collection.get_offsets())
        if np.any(collection.get_sizes()):
            yield _points(axes, collection, points, collection.get_offset_transform(), joined_up=False)
    elif axes.name == "3d":
        yield _solid(collection)
    elif isinstance(collection, Quiver):
        tails = numbers(collection.get_offsets())
        arrows = np.stack([tails, tails + table_of(collection.U, collection.V)], axis=1)
        yield Found("line", joined(arrows), look_of(collection), collection)
    else:
        filled = collection.filled if isinstance(collection, ContourSet) else not isinstance(collection, LineCollection)
        vertices = joined(map(outline, collection.get_paths()))
        if len(collection.get_offsets()) > 1:  # one shape, repeated
            yield Found("points", table_of(*numbers(collection.get_offsets()).T, 0), look_of(collection), collection)
        else:
            yield _shape(axes, collection, vertices, filled=filled)
        if filled and collection.get_array() is not None and not isinstance(collection, ContourSet):
            yield images.values(collection.get_array())


def _solid(collection: Any) -> Found | None:
    """mplot3d has no public way to read a collection's data."""
    known = vars(collection)
    if "_faces" in known:
        return Found("area", flattened(known["_faces"]), artist=collection)
    pieces = known.get("_segments3d", [vertices for vertices, _ in known.get("_3dverts_codes", ())])
    return Found("line", joined(map(flattened, pieces)), artist=collection)


def _points(axes: Axes, artist: Any, points: Table, transform: Transform, *, joined_up: bool) -> Found | None:
    if not transform.contains_branch(axes.transData) or not len(colours := colours_of(artist)):
        return None
    points = (transform - axes.transData).transform(points)
    table = table_of(*points.T, colours[np.arange(len(points)) % len(colours)])
    table = table[np.isfinite(table).all(axis=1)]
    return Found("markers" if joined_up else "points", table, look_of(artist, markers=True), artist)


def _shape(axes: Axes, artist: Any, vertices: Table, *, filled: bool) -> Found | None:
    """A line or an area. If only one of its coordinates is data, as with `axhline` and `axvspan`, it is a guide."""
    transform, look = artist.get_transform(), look_of(artist)
    if isinstance(artist, Patch):
        transform, vertices = artist.get_data_transform(), artist.get_patch_transform().transform(vertices)
    in_data = transform.contains_branch_seperately(axes.transData)
    if not any(in_data) or not len(vertices):
        return None
    if not all(in_data):
        axis = in_data.index(True)
        guides = np.full((len(levels := np.unique(vertices[:, axis])), 4), np.nan)
        guides[:, axis] = guides[:, axis + 2] = levels
        return Found("guide", guides[np.isfinite(levels)], look, artist)
    vertices = (transform - axes.transData).transform(vertices)
    # seaborn adds empty patches for its legend, and empty lines where it has no error bar to draw.
    if not (abs(np.diff(vertices, axis=0)).sum(axis=1) > 0).any():
        return None
    if not filled:
        return Found("line", vertices, look, artist)
    return charts.stepped_bars(artist, vertices) or Found("area", vertices, look, artist)
