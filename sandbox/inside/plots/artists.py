"""Goes through the artists of one set of axes, and finds the series that each draws."""

from collections.abc import Iterator
from dataclasses import replace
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

from sandbox.inside.plots import charts, estimates, images
from sandbox.inside.plots.charts import BoxArtists
from sandbox.inside.plots.looks import Table, colours_of, has_markers, has_stroke, look_of, marker_groups
from sandbox.inside.plots.series import FoundSeries, flattened, joined, numbers, outline, table_of


def series_in(axes: Axes, box_plots: list[BoxArtists]) -> list[FoundSeries]:
    return [found for found in _all_series(axes, box_plots) if found and len(found.table)]


def _all_series(axes: Axes, box_plots: list[BoxArtists]) -> Iterator[FoundSeries | None]:
    taken: set[object] = set(images.hidden(axes))
    for container in axes.containers:
        if isinstance(container, BarContainer) and axes.name != "3d":
            taken.update(container)
            yield charts.bars(container)
        elif isinstance(container, ErrorbarContainer):
            _, caps, collections = container.lines
            taken.update([*caps, *collections])  # its caps are only style
            yield from (_error_bars(axes, each) for each in collections if each.axes and _is_visible(each))
    for artists in box_plots:
        taken.update(artist for kind in artists.values() for artist in kind)
        if all(median.axes is axes for median in artists["medians"]):
            yield from charts.boxes(artists)
    shown: list[Any] = [*axes.lines, *axes.collections, *axes.patches, *axes.images]
    shown = [artist for artist in shown if artist not in taken and _is_visible(artist)]
    if wedges := [artist for artist in shown if isinstance(artist, Wedge)]:
        yield charts.pie(axes, wedges)
    for artist in shown:
        if artist.get_gid() == estimates.ERROR_BAR:
            yield _estimated_error(artist)
        elif isinstance(artist, Line2D):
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


def _error_bars(axes: Axes, collection: Any) -> FoundSeries | None:
    if axes.name == "3d":
        return replace(_collection_in_3d(collection), type="errors")
    ends = numbers([path.vertices for path in collection.get_paths() if len(path) == 2]).reshape(-1, 2, 2)
    ends = ends[abs(ends[:, 0] - ends[:, 1]).sum(axis=1) > 0]
    return FoundSeries("errors", np.insert(ends, 2, np.nan, axis=1).reshape(-1, 2)[:-1])


def _estimated_error(line: Line2D) -> FoundSeries | None:
    """Reads an error bar of seaborn's, which draws a cap, the bar and another cap as one line."""
    points = numbers(line.get_xydata())
    ends = points[len(points) // 2 - 1 :][:2]
    return FoundSeries("errors", ends, keys={"unasked": True}) if abs(np.diff(ends, axis=0)).sum() > 0 else None


def _line(axes: Axes, line: Any) -> Iterator[FoundSeries | None]:
    if isinstance(line, AxLine):
        through: Any = line.get_xy1()
        (x, y), second, slope = through, line.get_xy2(), line.get_slope()
        second = second if second is not None else (x, y + 1) if np.isinf(slope) else (x + 1, y + slope)
        yield FoundSeries("guide", numbers([[x, y, *second]]), look_of(line), line)
        return
    if hasattr(line, "get_data_3d"):
        points = path = flattened(table_of(*line.get_data_3d()))
    else:
        points, path = numbers(line.get_xydata()), numbers(line.get_path().vertices)  # the path has the steps
    if has_stroke(line) and len(points) > 1:
        yield charts.stepped_line(line) or _shape(axes, line, path, filled=False)
    if has_markers(line):
        yield from _points(axes, line, points, line.get_transform(), joined_up=has_stroke(line) and len(points) > 1)


def _collection(axes: Axes, collection: Any) -> Iterator[FoundSeries | None]:
    if isinstance(collection, QuadMesh | PolyQuadMesh):
        yield images.mesh(axes, collection) if collection.get_array() is not None else None
    elif isinstance(collection, PathCollection):
        in_depth = vars(collection).get("_offsets3d")
        points = flattened(table_of(*in_depth)) if in_depth else numbers(collection.get_offsets())
        if np.any(collection.get_sizes()):
            yield from _points(axes, collection, points, collection.get_offset_transform(), joined_up=False)
    elif axes.name == "3d":
        yield _collection_in_3d(collection)
    elif isinstance(collection, Quiver):
        tails = numbers(collection.get_offsets())
        arrows = np.stack([tails, tails + table_of(collection.U, collection.V)], axis=1)
        yield FoundSeries("line", joined(arrows), look_of(collection), collection)
    else:
        filled = collection.filled if isinstance(collection, ContourSet) else not isinstance(collection, LineCollection)
        vertices = joined(map(outline, collection.get_paths()))
        if len(collection.get_offsets()) > 1:  # one shape, repeated
            yield FoundSeries(
                "points", table_of(*numbers(collection.get_offsets()).T, 0), look_of(collection), collection
            )
        else:
            yield _shape(axes, collection, vertices, filled=filled)
        if filled and collection.get_array() is not None and not isinstance(collection, ContourSet):
            yield images.values(collection.get_array())


def _collection_in_3d(collection: Any) -> FoundSeries:
    """Reads a three-dimensional collection from its private attributes, as mplot3d has no public way to do so."""
    known = vars(collection)
    if "_faces" in known:
        return FoundSeries("area", flattened(known["_faces"]), artist=collection)
    pieces = known.get("_segments3d", [vertices for vertices, _ in known.get("_3dverts_codes", ())])
    return FoundSeries("line", joined(map(flattened, pieces)), artist=collection)


def _points(axes: Axes, artist: Any, points: Table, transform: Transform, *, joined_up: bool) -> Iterator[FoundSeries]:
    """Yields a series of points for each kind of marker that the artist draws."""
    if not transform.contains_branch(axes.transData) or not len(colours := colours_of(artist)):
        return
    points = (transform - axes.transData).transform(points)
    table = table_of(*points.T, colours[np.arange(len(points)) % len(colours)])
    drawn = np.isfinite(table).all(axis=1)
    for look, chosen in marker_groups(artist, len(table)):
        yield FoundSeries("markers" if joined_up else "points", table[drawn & chosen], look, artist)


def _shape(axes: Axes, artist: Any, vertices: Table, *, filled: bool) -> FoundSeries | None:
    """Reads a line or an area. If only one of its coordinates is data, it is a guide or a band."""
    transform, look = artist.get_transform(), look_of(artist)
    if isinstance(artist, Patch):
        transform, vertices = artist.get_data_transform(), artist.get_patch_transform().transform(vertices)
    in_data = transform.contains_branch_seperately(axes.transData)
    if not any(in_data) or not len(vertices):
        return None
    if not all(in_data):
        axis = in_data.index(True)
        if filled:
            return FoundSeries("band", _bands(vertices, axis), look, artist)
        guides = np.full((len(levels := np.unique(vertices[:, axis])), 4), np.nan)
        guides[:, axis] = guides[:, axis + 2] = levels
        return FoundSeries("guide", guides[np.isfinite(levels)], look, artist)
    vertices = (transform - axes.transData).transform(vertices)
    # seaborn adds empty patches for its legend, and empty lines where it has no error bar to draw.
    if not (abs(np.diff(vertices, axis=0)).sum(axis=1) > 0).any():
        return None
    if not filled:
        return FoundSeries("line", vertices, look, artist)
    return charts.stepped_bars(artist, vertices) or FoundSeries("area", vertices, look, artist)


def _bands(rings: Table, axis: int) -> Table:
    """Returns a band for each ring of vertices, which says how far the ring reaches along the axis."""
    values = rings[:, axis]
    starts = np.r_[0, np.flatnonzero(np.isnan(values))]
    bands = np.full((len(starts), 4), np.nan)
    bands[:, axis], bands[:, axis + 2] = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    return bands.compress(bands[:, axis] < bands[:, axis + 2], axis=0)
