"""Short views of a program's variables, as the plain data of `sandbox.observations.Glimpse`."""

import math
import types
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.inside.short_repr import ELLIPSIS, cell_text, is_pandas, short_repr
from sandbox.protocol import storable

ROWS, COLUMNS = 6, 8
_MOST_VARIABLES = 60
_SMALL_ARRAY = 100
"""An array of three or more axes with no more cells than this is shown whole."""
_NOT_DATA = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, type, np.ufunc)

Mask = NDArray[np.bool_]


class _NamesLeftOut(str):
    def __repr__(self) -> str:
        return str(self)


def variables(namespace: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """If there are too many, the newest are kept, and one last entry names the others."""
    named = [
        (name, value)
        for name, value in list(namespace.items())
        if isinstance(name, str) and name[:1].isalpha() and not issubclass(type(value), _NOT_DATA)
    ]
    if len(named) <= _MOST_VARIABLES:
        return named
    left_out = _NamesLeftOut(", ".join(name for name, _ in named[:-_MOST_VARIABLES]))
    return [*named[-_MOST_VARIABLES:], (ELLIPSIS, left_out)]


def is_table(value: Any) -> bool:
    return is_pandas(value) and value.ndim == 2


def is_grid(value: Any) -> bool:
    """Whether the value is shown as cells."""
    return is_pandas(value) or (isinstance(value, np.ndarray) and value.ndim > 0 and value.size > 0)


def glimpse(
    name: str, value: Any, rows: int = ROWS, columns: int = COLUMNS, changed: Mask | None = None
) -> dict[str, Any]:
    """`changed` has the shape of an array or table, and is true at the cells to bring into view and to mark."""
    kind = type(value)
    described: dict[str, Any] = {"name": storable(name), "type": "" if kind is _NamesLeftOut else kind.__name__}
    try:
        if isinstance(value, np.ndarray):
            described.update(type=f"array of {value.dtype}", shape=list(value.shape))
        if not is_grid(value):
            described.update(_text(value))
        elif is_pandas(value):
            described.update(_table(value, rows, columns, changed))
        else:
            described.update(_array(value, rows, columns, changed))
    except Exception:  # Showing a value runs the program's own code, which may raise anything.
        described["text"] = ELLIPSIS
    return described


def _text(value: Any) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        return {"text": "[]"} if value.ndim else {"text": _scalar(value[()])}
    is_sized = isinstance(value, list | tuple | dict | set | frozenset | deque)
    return {"text": _scalar(value), "shape": [len(value)] if is_sized else None}


def _scalar(value: Any) -> str:
    """The type stands beside the text, so a NumPy scalar need not repeat it."""
    if isinstance(value, np.str_ | np.bytes_):
        return short_repr(value.item())
    return str(value) if isinstance(value, np.number | np.bool_ | np.datetime64) else short_repr(value)


def _array(array: Any, rows: int, columns: int, changed: Mask | None) -> dict[str, Any]:
    """Each row runs along the last axis, and is labelled with its place on the others if there are several."""
    leading = array.shape[:-1]
    if array.ndim == 1:
        columns *= 2
    elif array.ndim > 2 and array.size <= _SMALL_ARRAY:
        rows = columns = array.size
    view = _view((math.prod(leading), array.shape[-1]), rows, columns, changed)
    places = [np.unravel_index(row, leading) if leading else () for row in view["row_numbers"]]
    view["rows"] = [[cell_text(array[*place, column]) for column in view["column_numbers"]] for place in places]
    if array.ndim > 2:
        view["index"] = [f"[{', '.join(map(str, place))}]" for place in places]
    return view


def _table(value: Any, rows: int, columns: int, changed: Mask | None) -> dict[str, Any]:
    table = value if value.ndim == 2 else value.to_frame("" if value.name is None else value.name)
    view = _view(table.shape, rows, columns, changed)
    # Cells are read by column, because a row would bring them all to one type and so change their digits.
    shown = table.take(view["row_numbers"]).take(view["column_numbers"], axis=1)
    arrays = [column.array for _, column in shown.items()]
    labels = shown.columns
    return {
        **view,
        "shape": list(value.shape),
        "rows": [[cell_text(array[row], quoted=False) for array in arrays] for row in range(len(shown))],
        "index": [cell_text(label, quoted=False) for label in shown.index],
        "columns": [""] if value.ndim == 1 and value.name is None else [cell_text(x, quoted=False) for x in labels],
    }


def _view(shape: tuple[int, int], rows: int, columns: int, changed: Mask | None) -> dict[str, Any]:
    """Chooses the rows and columns to show."""
    height, width = shape
    if changed is None:
        return {"row_numbers": list(range(min(height, rows))), "column_numbers": list(range(min(width, columns)))}
    changed = changed.reshape(shape)
    shown_rows = _around(np.logical_or.reduce(changed, axis=1), rows)
    shown_columns = _around(np.logical_or.reduce(changed[shown_rows], axis=0), columns)
    marked = np.argwhere(changed[shown_rows][:, shown_columns]).tolist()
    return {"row_numbers": shown_rows, "column_numbers": shown_columns, "changed_cells": marked}


def _around(changed: Mask, most: int) -> list[int]:
    """The first positions if they hold every change, or else those that changed and their nearest neighbours."""
    size = len(changed)
    wanted = np.flatnonzero(changed)[:most].tolist()
    if not wanted or wanted[-1] < most:
        return list(range(min(size, most)))
    nearest = (place + side * distance for distance in range(most) for place in wanted for side in (-1, 1))
    return sorted(list(dict.fromkeys(place for place in nearest if 0 <= place < size))[:most])
