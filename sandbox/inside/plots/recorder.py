"""Follows a program's figures, and describes each as it was last seen."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from sandbox import frames
from sandbox.drawing import MOST_PANELS, MOST_SERIES
from sandbox.inside import channel, figures
from sandbox.inside.plots import artists, axis, estimates, legends
from sandbox.inside.plots.charts import BoxArtists
from sandbox.inside.plots.looks import Table
from sandbox.inside.plots.series import FoundSeries
from sandbox.protocol import PLOT_DATA_BYTES, storable

Json = dict[str, Any]


class Recorder:
    """Keeps hold of every figure from now on, so that closing or clearing one does not lose it."""

    def __init__(self) -> None:
        self._pending: dict[Figure, None] = {}
        self._box_plots: dict[Axes, list[BoxArtists]] = {}
        self._legend_sources: dict[Legend, list[Any]] = {}
        self._panels: list[Json] = []
        self._tables: list[Table] = []
        self._numbers = 0
        self._unreadable = ""
        _wrap(Figure, "__init__", self._on_new_figure)
        _wrap(Figure, "clear", self._on_clear)
        _wrap(Axes, "bxp", self._on_box_plot)
        _wrap(Legend, "__init__", self._on_legend)
        figures.before_closing.append(self._take)
        estimates.prepare_seaborn()

    def send(self) -> Json:
        """Sends the numbers, and returns the rest of a `sandbox.drawing.Drawing`."""
        for figure in list(self._pending):
            self._take(figure)
        series = sum(len(panel["series"]) for panel in self._panels)
        if len(self._panels) > MOST_PANELS or series > MOST_SERIES or self._numbers * 8 > PLOT_DATA_BYTES:
            return {"too_large": True}
        if self._numbers:
            channel.send(frames.PLOT_DATA, b"".join(table.astype("<f8").tobytes() for table in self._tables))
        return {"panels": self._panels, "unshown": Gcf.get_num_fig_managers(), "unreadable": self._unreadable}

    def _on_new_figure(self, create: Callable[..., None], figure: Figure, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        self._pending[figure] = None

    def _on_clear(self, clear: Callable[..., None], figure: Figure, *args: Any, **kwargs: Any) -> None:
        if figure in self._pending:
            self._take(figure)
            self._pending[figure] = None
        clear(figure, *args, **kwargs)

    def _on_box_plot(self, draw: Callable[..., BoxArtists], axes: Axes, *args: Any, **kwargs: Any) -> BoxArtists:
        drawn = draw(axes, *args, **kwargs)
        self._box_plots.setdefault(axes, []).append({kind: list(each) for kind, each in drawn.items()})
        return drawn

    def _on_legend(
        self, create: Callable[..., None], legend: Legend, parent: Any, handles: Any, *args: Any, **kwargs: Any
    ) -> None:
        handles = list(handles)
        create(legend, parent, handles, *args, **kwargs)
        self._legend_sources[legend] = handles[::-1] if kwargs.get("reverse") else handles

    def _take(self, figure: Figure) -> None:
        """Describes a figure, unless that has been done. Nobody sees changes that are made after a figure is closed."""
        if figure not in self._pending:
            return
        del self._pending[figure]
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                self._panels += list(self._describe(figure))
        except Exception as error:  # this may run inside the program's `plt.show()`, and is no error of the program's
            self._unreadable = storable(f"{type(error).__name__}: {error}"[:200])

    def _describe(self, figure: Figure) -> Iterator[Json]:
        number = self._panels[-1]["figure"] + 1 if self._panels else 0
        everything: list[Any] = [
            axes for outer in figure.axes for axes in (outer, *outer.child_axes) if axes.get_visible()
        ]
        places = {axes: _place(axes) for axes in everything if not hasattr(axes, "_colorbar")}
        found = {axes: artists.series_in(axes, self._box_plots.get(axes, [])) for axes in places}
        owners = legends.owners(found)
        for axes, place in places.items():
            if not (series := found[axes]):
                continue
            # Twin axes lie on one another, and a reader takes the texts of one for those of both.
            twins = [axes, *(other for other in places if other is not axes and places[other] == place)]
            own = [child for twin in twins for child in (*twin.artists, twin.get_legend()) if isinstance(child, Legend)]
            shown = [*dict.fromkeys([*own, *axes.figure.legends, *figure.legends])]
            titles = (twin.get_title(side) for twin in twins for side in ("center", "left", "right"))
            yield {
                "figure": number,
                "place": place,
                "projection": axes.name,
                "title": storable(next(filter(None, titles), "")),
                "figure_title": storable(axes.figure.get_suptitle() or figure.get_suptitle()),
                "x": self._axis(0, twins, series, figure.get_supxlabel()),
                "y": self._axis(1, twins, series, figure.get_supylabel()),
                "series": [{"type": each.type, "rows": self._store(each.table), **each.keys} for each in series],
                "legend": legends.entries(shown, self._legend_sources, series, owners, twins),
            }

    def _axis(self, which: int, twins: list[Axes], series: list[FoundSeries], figures_label: str) -> Json:
        own, *others = ((axes.xaxis, axes.yaxis)[which] for axes in twins)
        described = axis.describe(own, lambda: np.concatenate([each.places(which) for each in series]), self._store)
        return described | axis.labels(own, others, figures_label)

    def _store(self, table: Table) -> Json:
        rows = {"start": self._numbers, "count": len(table)}
        self._numbers += table.size
        if self._numbers * 8 <= PLOT_DATA_BYTES:
            self._tables.append(table.copy())
        return rows


def _wrap(owner: type, name: str, wrapper: Callable[..., Any]) -> None:
    """Replaces a method with `wrapper`, which gets the original method as its first argument."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


def _place(axes: Axes) -> tuple[float, float]:
    """Returns the top and left edges of the axes.

    They come from the grid where there is one, since drawing, colour bars and fixed aspects all move axes a little.
    """
    if spec := axes.get_subplotspec():
        spec = spec.get_topmost_subplotspec() if _holds_colour_bar(spec) else spec
        box = spec.get_position(axes.figure)  # type: ignore[arg-type]
    else:
        box = axes.get_position(original=True)
    left, top = (axes.figure.transSubfigure - axes.get_figure(root=True).transFigure).transform((box.x0, box.y1))  # type: ignore[union-attr]
    return round(1 - float(top), 3), round(float(left), 3)


def _holds_colour_bar(spec: Any) -> bool:
    """Whether the cell was divided into two by three, which is how a colour bar takes its room from its axes."""
    return sorted(spec.get_gridspec().get_geometry()) == [2, 3] and spec.get_topmost_subplotspec() is not spec
