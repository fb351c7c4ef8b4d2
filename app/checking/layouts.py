"""Brings two containers that hold the same data in different ways into one layout."""

import math

from app.checking.labels import is_whole
from sandbox.observations import Cell, Value


def alike(want: Cell, got: Cell) -> tuple[Cell, Cell]:
    if not isinstance(want, Value) or not isinstance(got, Value):
        return want, got
    grids = [value for value in (want, got) if value.kind == "grid"]
    if not all(grid.shape and is_whole(grid) for grid in grids):
        return want, got
    if "set" in want.bases and "set" in got.bases:
        return _as_set(want), _as_set(got)
    if len(grids) == 2 and len(want.shape) != len(got.shape) and want.shape[0] == got.shape[0]:
        flatter, deeper = sorted(grids, key=lambda grid: len(grid.shape))
        holds_rows = any(isinstance(cell, Value) and cell.kind == "grid" for cell in flatter.cells)
        # A column of lists is not a table.
        if holds_rows and not (deeper.labelled and flatter.labelled):
            return _in_rows(want), _in_rows(got)
    return want, got


def _as_set(value: Value) -> Value:
    """The keys or items of a dict are a sequence beside a list, and a set beside a set."""
    if value.kind != "grid" or not value.cells:
        return value.model_copy(update={"kind": "set"}) if value.kind == "grid" else value
    items = _in_rows(value, "tuple").cells
    return value.model_copy(update={"kind": "set", "index": items, "cells": (None,) * len(items)})


def _in_rows(grid: Value, sequence: str = "list") -> Value:
    """A grid of one dimension, whose cells are the rows of this one."""
    if len(grid.shape) == 1:
        return grid
    width = math.prod(grid.shape[1:])
    kinds = {"type": sequence, "bases": (sequence,)} if grid.bases else {}
    row = grid.model_copy(update={"shape": grid.shape[1:], "index": grid.columns, "columns": None, **kinds})
    starts = (place * width for place in range(grid.shape[0]))
    rows = tuple(row.model_copy(update={"cells": grid.cells[start : start + width]}) for start in starts)
    return grid.model_copy(update={"shape": grid.shape[:1], "cells": rows, "columns": None})
