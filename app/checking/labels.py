"""Pairs keys, rows and columns with the solution's, or says how they differ."""

import math
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence

from app.checking.closeness import as_number, as_single, is_single
from app.checking.value_text import label_names
from app.text.messages import Message, gettext, ngettext, sentences
from app.text.wording import listed
from sandbox.observations import Cell, Value

_DIGITS = 12


def key(cell: Cell) -> Hashable:
    """Equal for cells that are the same key. Unlike in Python, True is not 1."""
    if (number := as_number(cell)) is not None:
        return tuple(_as_key(part, is_single(cell)) for part in (number.real, number.imag))
    if isinstance(cell, Value):
        if cell.kind in ("dict", "set"):
            return cell.kind, frozenset(zip(map(key, cell.index or ()), map(key, cell.cells), strict=False))
        return cell.shape, cell.text, tuple(map(key, cell.cells))
    return unicodedata.normalize("NFC", cell) if isinstance(cell, str) else (repr(cell),)


def _as_key(number: float, single: bool) -> int | str:
    """A float32 stands for the shortest decimal that gives it, and a float for its first digits."""
    if number % 1 == 0:
        return int(number)
    spellings = (f"{number:.{digits}g}" for digits in range(1, 10) if single and abs(number) < 1e38)
    text = next((each for each in spellings if as_single(float(each)) == number), f"{number:.{_DIGITS}g}")
    return int(float(text)) if float(text).is_integer() else text


def entries(whole: Value) -> dict[Hashable, tuple[Cell, Cell]]:
    """The keys and cells of a dict or set. Keys that differ only by rounding are numbered, so that none is lost."""
    found: dict[Hashable, tuple[Cell, Cell]] = {}
    counts: Counter[Hashable] = Counter()
    for label, cell in zip(whole.index or (), whole.cells, strict=False):
        counts[name := key(label)] += 1
        found[name, counts[name]] = label, cell
    return found


def is_whole(grid: Value) -> bool:
    """Whether its cells and labels fit its shape. A program can send anything."""
    labels = zip((grid.index, grid.columns), (*grid.shape, None, None), strict=False)
    return len(grid.cells) == math.prod(grid.shape) and all(each is None or len(each) == size for each, size in labels)


def in_order_of(want: Value, got: Value) -> Value:
    """`got` with its rows and columns in the order of `want`'s, along each axis that has the same labels."""
    width = math.prod(got.shape[1:])
    columns: Sequence[int] = range(width)
    if len(got.shape) == 2:
        contents = (
            tuple([sorted(table.cells[column::width], key=_rough) for column in columns] for table in (want, got))
            if len(set(map(key, _labels(want, 1)))) < width
            else ()
        )
        columns = _order(_labels(want, 1), _labels(got, 1), contents)
    own, theirs = (
        [[table.cells[row * width + column] for column in order] for row in range(table.shape[0])]
        for table, order in ((want, range(width)), (got, columns))
    )
    rows = _order(_labels(want, 0), _labels(got, 0), (own, theirs))
    changes = {
        "cells": tuple(cell for row in rows for cell in theirs[row]),
        "index": tuple(_labels(got, 0)[row] for row in rows) if got.index or want.index else None,
        "columns": tuple(_labels(got, 1)[column] for column in columns) if got.columns or want.columns else None,
    }
    return got.model_copy(update=changes)


def _labels(grid: Value, axis: int) -> Sequence[Cell]:
    return (grid.index, grid.columns)[axis] or range(grid.shape[axis])


def _order(want: Sequence[Cell], got: Sequence[Cell], rows: tuple[list[list[Cell]], ...] = ()) -> Sequence[int]:
    """For each of `want`, the place of its partner in `got`. Those that share a label are paired by their cells."""
    names = [[repr(key(label)) for label in labels] for labels in (want, got)]
    if sorted(names[0]) != sorted(names[1]):
        return range(len(got))
    if rows and len(set(names[0])) < len(want):
        names = [
            [name + repr(list(map(_rough, row))) for name, row in zip(*side, strict=True)]
            for side in zip(names, rows, strict=True)
        ]
    own, theirs = (sorted(range(len(side)), key=side.__getitem__) for side in names)
    return [partner for _, partner in sorted(zip(own, theirs, strict=True))]


def _rough(cell: Cell) -> str:
    return f"{cell + 0.0:.6g}" if isinstance(cell, int | float) and abs(cell) < 1e300 else repr(key(cell))


def lacking(name: str, whole: Value, keys: list[str]) -> Message:
    if whole.kind == "dict":
        return ngettext(
            "%(name)s lacks the key %(keys)s.",
            "%(name)s lacks the keys %(keys)s.",
            len(keys),
            name=name,
            keys=listed(keys),
        )
    return ngettext(
        "%(name)s lacks the item %(items)s.",
        "%(name)s lacks the items %(items)s.",
        len(keys),
        name=name,
        items=listed(keys),
    )


def too_many(name: str, whole: Value, keys: list[str]) -> Message:
    if whole.kind == "dict":
        return ngettext(
            "%(name)s has %(count)s key too many: %(keys)s.",
            "%(name)s has %(count)s keys too many: %(keys)s.",
            len(keys),
            name=name,
            keys=listed(keys),
        )
    return ngettext(
        "%(name)s has %(count)s item too many: %(items)s.",
        "%(name)s has %(count)s items too many: %(items)s.",
        len(keys),
        name=name,
        items=listed(keys),
    )


def wrong_columns(name: str, want: Sequence[Cell] | None, got: Sequence[Cell] | None) -> Message:
    if _has_more_levels(want, got):
        return gettext(
            "%(name)s has two levels of columns, expected one. Pick a single column with one pair of brackets.",
            name=name,
        )
    if _are_reordered(want, got):
        return gettext(
            "%(name)s has the right columns in another order: expected %(expected)s.",
            name=name,
            expected=label_names(want),
        )
    return gettext(
        "%(name)s has the columns %(got)s, expected %(expected)s.",
        name=name,
        got=label_names(got),
        expected=label_names(want),
    )


def wrong_rows(name: str, want: Sequence[Cell] | None, got: Sequence[Cell] | None) -> Message:
    if _has_more_levels(want, got):
        return gettext("%(name)s has two levels of row labels, expected one.", name=name)
    if _are_reordered(want, got):
        return gettext(
            "%(name)s has the right row labels in another order: expected %(expected)s.",
            name=name,
            expected=label_names(want),
        )
    said = gettext(
        "%(name)s has the row labels %(got)s, expected %(expected)s.",
        name=name,
        got=label_names(got),
        expected=label_names(want),
    )
    return sentences(said, gettext("`reset_index(drop=True)` numbers the rows afresh.") if want is None else None)


def _has_more_levels(want: Sequence[Cell] | None, got: Sequence[Cell] | None) -> bool:
    return bool(got and getattr(got[0], "kind", "") == "grid" and not (want and isinstance(want[0], Value)))


def _are_reordered(want: Sequence[Cell] | None, got: Sequence[Cell] | None) -> bool:
    count = len(want or got or ())
    return set(map(key, want or range(count))) == set(map(key, got or range(count)))
