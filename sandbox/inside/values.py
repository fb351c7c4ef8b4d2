"""Turns a program's values into the plain data of `sandbox.observations.Value`."""

import array
import dataclasses
import datetime
import decimal
import math
import numbers
import sys
from collections import UserList, deque
from collections.abc import ItemsView, Iterable, KeysView, Mapping, Set, ValuesView
from types import SimpleNamespace
from typing import Any

import numpy as np

from sandbox.inside import errors
from sandbox.protocol import ADDRESS, storable

_MOST_CELLS = 100_000
_DEEPEST = 20
_MOST_DECIMAL_BITS = 14_000  # Python refuses to write a longer integer in decimal digits
_SEQUENCES = (list, tuple, range, deque, UserList, array.array, KeysView, ValuesView, ItemsView)
_BASES = {"list": (list, UserList), "tuple": (tuple,), "dict": (Mapping,), "set": (Set,)}
_SINGLE_PRECISION = (np.float32, np.complex64)

Plain = bool | int | float | str | dict[str, Any] | None


def encode(value: object, *, keep_rows: bool) -> Plain:
    """Returns a value as plain data.

    Unless `keep_rows` is set, a list of equal rows becomes one grid, because it is the same data as an array.
    """
    return _Encoder(keep_rows).encode(value, 0)


def encode_error(error: BaseException) -> Plain:
    return {**_described("error", error, str(error)[:300]), "bases": errors.class_names(error)}


class _Encoder:
    def __init__(self, keep_rows: bool) -> None:
        self._keep_rows = keep_rows
        self._cells_left = _MOST_CELLS

    def encode(self, value: Any, depth: int) -> Plain:
        pandas = sys.modules.get("pandas")
        if value is None or isinstance(value, bool | np.bool_):
            return value if value is None else bool(value)
        if type(value) is float:  # the commonest cell by far
            return value
        if isinstance(value, str):
            return storable(str.__str__(value))  # a member of an enum has a `__str__` of its own
        if isinstance(value, bytes | bytearray):
            return _described("other", value, repr(bytes(value)))
        if isinstance(value, type):
            return _described("other", value, repr(value))
        if value is np.ma.masked or (pandas and (value is pandas.NA or value is pandas.NaT)):
            return float("nan")
        if isinstance(value, np.datetime64 | np.timedelta64 | datetime.date | datetime.time | datetime.timedelta):
            return _time(value)
        if isinstance(value, numbers.Complex | decimal.Decimal):
            return _number(value)
        if depth > _DEEPEST:
            return _described("too_large", value)
        if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
            return self._table(value, depth)
        if hasattr(value, "toarray") and np.prod(value.shape) <= _MOST_CELLS:
            return {**self._array(value.toarray(), depth), "type": type(value).__name__}
        if isinstance(value, np.ndarray) or (hasattr(value, "to_numpy") and hasattr(value, "shape")):
            return self._array(value, depth) if value.shape else self.encode(value[()], depth)
        if isinstance(value, np.void) and value.dtype.names:
            return self.encode(tuple(value[name] for name in value.dtype.names), depth)
        if isinstance(value, _SEQUENCES):
            grid = self._grid(value, (len(value),), value, depth)
            return grid if self._keep_rows else _stacked(grid)
        if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
            return self._unordered(value, fields, depth)
        if isinstance(value, SimpleNamespace):
            return self._unordered(value, vars(value), depth)
        if pandas and isinstance(value, pandas.api.extensions.ExtensionDtype):
            return _described("other", value, f"dtype({value.name!r})")
        if pandas and isinstance(value, pandas.Interval):
            fields = {"left": value.left, "right": value.right, "closed": value.closed}
            return {**self._unordered(value, fields, depth), "text": str(value)}
        if isinstance(value, Mapping | Set):
            return self._unordered(value, value, depth)
        if hasattr(value, "get_params"):  # its repr says nothing of what it has learnt
            return _described("other", value, f"<{type(value).__name__}>")
        return _described("other", value, ADDRESS.sub("", repr(value)))

    def _grid(self, owner: object, shape: tuple[int, ...], cells: Iterable[Any], depth: int) -> dict[str, Any]:
        described = {**_described("grid", owner), "shape": list(shape)}
        if bases := [name for name, classes in _BASES.items() if isinstance(owner, classes)]:
            described["bases"] = bases
        self._cells_left -= math.prod(shape)
        if self._cells_left < 0:
            return {**described, "kind": "too_large"}
        return {**described, "cells": [self.encode(cell, depth + 1) for cell in cells]}

    def _array(self, value: Any, depth: int) -> dict[str, Any]:
        grid = np.asarray(value, object) if hasattr(value, "to_numpy") else np.asanyarray(value)
        cells = (cell.item() if isinstance(cell, np.floating) else cell for cell in grid.flat)
        return {**self._grid(value, grid.shape, cells, depth), "single": value.dtype in _SINGLE_PRECISION}

    def _table(self, table: Any, depth: int) -> dict[str, Any]:
        # pandas marks a missing value with None or NaN, as the column's type happens to allow.
        cells = (np.nan if cell is None else cell for cell in table.to_numpy(object).flat)
        grid = self._grid(table, table.shape, cells, depth)
        if grid["kind"] == "grid":
            for name, axis in zip(("index", "columns"), table.axes, strict=False):
                if not np.array_equal(axis, range(len(axis))) if axis.dtype.kind in "iu" else len(axis):
                    grid[name] = [self.encode(label, depth + 1) for label in axis]
        dtypes = table.dtypes if table.ndim == 2 else [table.dtype]
        return {**grid, "labelled": True, "single": any(dtype in _SINGLE_PRECISION for dtype in dtypes)}

    def _unordered(self, owner: object, items: Mapping[Any, Any] | Set[Any], depth: int) -> dict[str, Any]:
        keys = self._grid(owner, (len(items),), items, depth)
        if keys["kind"] != "grid":
            return keys
        if isinstance(items, Set):
            return {**keys, "kind": "set", "index": keys["cells"], "cells": [None] * len(items)}
        cells = [self.encode(cell, depth + 1) for cell in items.values()]
        return {**keys, "kind": "dict", "index": keys["cells"], "cells": cells}


def _number(value: Any) -> Plain:
    if isinstance(value, numbers.Integral):
        whole = int(value)
        if whole.bit_length() < 1000:
            return whole
        return _described("other", value, str(whole) if whole.bit_length() < _MOST_DECIMAL_BITS else hex(whole))
    if isinstance(value, float | np.longdouble | np.float16):
        return float(value)
    try:
        parts = [complex(value).real, complex(value).imag]
    except OverflowError:
        parts = [math.inf if value > 0 else -math.inf, 0.0]
    return {**_described("number", value, str(value)), "cells": parts, "single": isinstance(value, _SINGLE_PRECISION)}


def _time(value: Any) -> Plain:
    """Dates, times and durations have one spelling, to the microsecond, whichever library made them."""
    plain = value
    if isinstance(value, np.datetime64 | np.timedelta64):
        plain = value.astype(f"{value.dtype.kind}8[us]").item()
    if isinstance(plain, datetime.timedelta):
        return _described("other", value, str(datetime.timedelta(plain.days, plain.seconds, plain.microseconds)))
    if isinstance(plain, datetime.datetime):
        return _described(
            "other", value, plain.isoformat(timespec="microseconds").replace(".000000", "").removesuffix("T00:00:00")
        )
    if isinstance(plain, datetime.date):
        return _described("other", value, plain.isoformat())
    if isinstance(plain, datetime.time):
        return _described("other", value, f"T{plain.isoformat()}")
    return float("nan") if plain is None else _described("other", value, str(value))


def _stacked(grid: dict[str, Any]) -> dict[str, Any]:
    rows = grid.get("cells")
    if not rows or not all(isinstance(row, dict) and row["kind"] == "grid" for row in rows):
        return grid
    if any(row["shape"] != rows[0]["shape"] or "labelled" in row or "set" in row.get("bases", ()) for row in rows):
        return grid
    return {
        **grid,
        "shape": [len(rows), *rows[0]["shape"]],
        "cells": [cell for row in rows for cell in row["cells"]],
        "single": any(row.get("single") for row in rows),
    }


def _described(kind: str, value: object, text: str = "") -> dict[str, Any]:
    described = {"kind": kind, "type": type(value).__name__}
    return {**described, "text": storable(text)} if text else described
