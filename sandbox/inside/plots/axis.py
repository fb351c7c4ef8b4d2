"""Reads what an axis says of the numbers along it: its scale, its names and its dates."""

import datetime
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryConverter, StrCategoryFormatter, StrCategoryLocator
from matplotlib.ticker import FixedFormatter, FixedLocator, FuncFormatter

from sandbox.inside.plots.looks import Table
from sandbox.inside.plots.series import numbers, table_of
from sandbox.protocol import storable

_EPOCH = np.datetime64("1970-01-01")
_DAY = np.timedelta64(1, "D")


def describe(axis: Axis, places: Callable[[], Table], store: Callable[[Table], object]) -> dict[str, Any]:
    """Returns the fields of a `sandbox.drawing.Axis`.

    `places` gives the coordinates of the data, and `store` takes a table of numbers.
    """
    categorical = isinstance(axis.get_converter(), StrCategoryConverter)
    described: dict[str, Any] = {"scale": _scale(axis), "categorical": categorical}
    if axis.get_inverted():
        first, last = axis.get_view_interval()
        described["direction"] = "either" if categorical and last == -0.5 and first % 1 == 0.5 else "inverted"
    if "Timedelta" in type(formatter := axis.get_major_formatter()).__name__:
        return described | {"seconds": pd.Timedelta(1, getattr(formatter, "unit", "ns")).value / 1e9}
    if (frequency := getattr(axis, "freq", None)) is not None:
        ordinals = np.unique(np.floor(_finite(places())))
        ordinals = np.union1d(ordinals, ordinals + 1).astype(np.int64)
        days = _period_starts(ordinals, frequency)
        longest = np.diff(_period_starts(np.arange(5), frequency)).max()
        return described | {"dates": True, "calendar": store(table_of(ordinals, days)), "period_days": float(longest)}
    if "Date" in type(axis.get_converter()).__name__:  # the usual converter is of a private class
        described["dates"] = True
        if isinstance(zone := axis.units, datetime.tzinfo):
            days = np.unique(_finite(places()))
            moments = pd.to_datetime(days, unit="D", utc=True)
            offsets = (moments.tz_convert(zone).tz_localize(None) - moments.tz_localize(None)).to_numpy() / _DAY
            described["calendar"] = store(table_of(days, days + offsets))
        return described
    return described | {"ticks": _chosen_ticks(axis)}


def labels(axis: Axis, twins: Sequence[Axis], figures_label: str) -> dict[str, str]:
    """Returns the labels of a `sandbox.drawing.Axis`. `twins` holds the same axis of all axes in the same place."""
    shown = axis if axis.get_visible() else next((twin for twin in twins if twin.get_visible()), axis)
    if label := _label(shown) or figures_label:
        return {"label": storable(label)}
    shared = next((_label(other) for other in _sharing(axis) if _label(other) and _in_line(axis, other)), "")
    return {"shared_label": storable(shared)}


def _label(axis: Axis) -> str:
    return axis.get_label_text() if axis.label.get_visible() else ""


def _sharing(axis: Any) -> list[Axis]:
    group = axis.axes.get_shared_x_axes() if axis is axis.axes.xaxis else axis.axes.get_shared_y_axes()
    siblings = group.get_siblings(axis.axes)
    return [other.xaxis if axis is axis.axes.xaxis else other.yaxis for other in siblings]


def _in_line(axis: Any, other: Any) -> bool:
    """Whether they are x-axes in one column, or y-axes in one row."""
    which = int(axis is axis.axes.yaxis)
    own, theirs = (each.axes.get_position(original=True).get_points()[:, which] for each in (axis, other))
    return bool(own[0] < theirs.mean() < own[1])


def _scale(axis: Axis) -> str:
    """Returns the name of the axis's scale, even where `seaborn.objects` has made a usual scale out of functions."""
    if (scale := axis.get_scale()).startswith("function"):
        steps = np.diff(axis.get_transform().transform(np.array([1.0, 10, 100])).ravel())
        for name, growth in (("linear", 10), ("log", 1)):
            if np.isclose(steps[1] / steps[0], growth):
                return name
    return scale


def _finite(values: Table) -> Table:
    return values[np.isfinite(values)]


def _period_starts(ordinals: Any, frequency: Any) -> Table:
    """Returns the first day of each period, since pandas draws a regular series against its periods' numbers."""
    if getattr(frequency, "name", frequency) == "B":
        return numbers((np.busday_offset(_EPOCH, ordinals) - _EPOCH) / _DAY)
    with warnings.catch_warnings(action="ignore"):
        starts = pd.PeriodIndex.from_ordinals(ordinals, freq=frequency).start_time
    return numbers((starts.to_numpy() - _EPOCH) / _DAY)


def _chosen_ticks(axis: Axis) -> list[tuple[float, str]]:
    formatter: Any = axis.get_major_formatter()
    locator = axis.get_major_locator()
    fixed = isinstance(locator, FixedLocator | StrCategoryLocator)
    if not isinstance(formatter, FixedFormatter | StrCategoryFormatter) and not (
        fixed and isinstance(formatter, FuncFormatter)
    ):
        return []
    places = list(axis.get_majorticklocs())
    if places and isinstance(formatter, StrCategoryFormatter):  # thinning out the labels loses no category
        places = list(vars(formatter)["_units"].values())
    return sorted(zip(map(float, places), map(storable, map(str, formatter.format_ticks(places))), strict=True))
