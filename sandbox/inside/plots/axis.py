"""Reads what an axis says of the numbers along it: its scale, its names and its dates."""

import datetime
import warnings
from collections.abc import Callable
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


def describe(axis: Axis, label: str, places: Callable[[], Table], store: Callable[[Table], object]) -> dict[str, Any]:
    """As `sandbox.drawing.Axis`. `places` gives the coordinates of the data, and `store` takes a table of numbers."""
    categorical = isinstance(axis.get_converter(), StrCategoryConverter)
    described: dict[str, Any] = {"label": storable(label), "scale": axis.get_scale(), "categorical": categorical}
    if axis.get_inverted():
        first, last = axis.get_view_interval()
        described["direction"] = "either" if categorical and last == -0.5 and first % 1 == 0.5 else "inverted"
    if (frequency := getattr(axis, "freq", None)) is not None and not _counts_durations(axis):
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


def _finite(values: Table) -> Table:
    return values[np.isfinite(values)]


def _counts_durations(axis: Axis) -> bool:
    return "Timedelta" in type(axis.get_major_formatter()).__name__


def _period_starts(ordinals: Any, frequency: Any) -> Table:
    """pandas draws a regular series against the numbers of its periods."""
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
