"""Remembers enough of a value to tell later which of its cells, items or attributes have changed.

A snapshot holds copies and checksums, so that the program's own objects are freed when they would be without it.
"""

import operator
import weakref
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any

import numpy as np

from sandbox.inside.digests import attributes, digest
from sandbox.inside.glimpses import Mask, is_grid
from sandbox.inside.short_repr import ELLIPSIS, is_pandas, short_repr
from sandbox.protocol import MIB, storable

IMMUTABLE = frozenset({int, float, complex, bool, str, bytes, type(None), np.bool_, np.int64, np.float64})

_MOST_COPIED_BYTES = 96 * MIB
"""Copies count against the run's memory. An array that does not fit is known by its checksum alone."""
_SMALL_BYTES = MIB // 16
_MOST_ITEMS = 1_000_000
_MOST_OBJECTS = 10_000
_MOST_OPENED_OBJECTS = 200
_DEEPEST = 3
_SHOWN_PARTS = 6
_PART_LENGTH = 60
_ABSENT = object()


@dataclass(eq=False)
class Snapshot:
    kind: type
    digest: int | None = None
    """None for an array of numbers that has `cells`, since comparing them is quicker than a checksum."""
    cells: Any = None
    """A copy of an array or table."""
    digest_of_cells: int | None = None
    """The checksum of a table's copy, which pandas lays out alike however the table was built."""
    parts: list[Any] | dict[Any, Any] | None = None
    """The items or attributes. Each is an immutable value or a snapshot."""


_copied_bytes: weakref.WeakKeyDictionary[Snapshot, int] = weakref.WeakKeyDictionary()


def take(value: Any, earlier: Any, deadline: float, depth: int = _DEEPEST) -> Any:
    """A snapshot of the value, which is `earlier` itself if nothing has changed. An immutable value is its own."""
    kind = type(value)
    if kind in IMMUTABLE:
        return earlier if _is_same(value, earlier) else value
    if not isinstance(earlier, Snapshot) or earlier.kind is not kind:
        earlier = Snapshot(kind)
    if depth and kind is np.ndarray and value.dtype.kind in "biufc":
        if earlier.cells is not None and _has_same_numbers(earlier.cells, value):
            return earlier
        if earlier.digest is None and (copy := _with_cells(Snapshot(kind), value, earlier)).cells is not None:
            return copy
        depth = 0
    snapshot = Snapshot(kind, digest(value, deadline))
    if snapshot.digest == earlier.digest:
        return earlier
    if depth and is_grid(value):
        _with_cells(snapshot, value, earlier)
    elif depth:
        snapshot.parts = _take_parts(value, earlier.parts, deadline, depth - 1)
    if is_pandas(snapshot.cells):
        snapshot.digest_of_cells = digest(snapshot.cells, deadline)
    if _holds_the_same(earlier, snapshot):
        earlier.digest = snapshot.digest
        return earlier
    return snapshot


def changed_cells(earlier: Any, later: Any) -> Mask | None:
    """Where two snapshots of an array or table differ, in the later one's shape. None if that is not known."""
    old, new = getattr(earlier, "cells", None), getattr(later, "cells", None)
    if old is None or new is None or earlier.kind is not later.kind or old.ndim != new.ndim:
        return None
    if not is_pandas(new):
        return _differing(old, new)
    if new.ndim == 1:
        return _differing(old.to_numpy(), new.to_numpy())
    changed = np.ones(new.shape, bool)
    old_columns = dict(old.items())
    for place, (label, column) in enumerate(new.items()):
        if label in old_columns:
            before = old_columns[label] if old.columns.is_unique else old.iloc[:, min(place, old.shape[1] - 1)]
            changed[:, place] = _differing(before.to_numpy(), column.to_numpy())
    return changed


def changed_parts(earlier: Any, later: Any, value: Any, most: int = _SHOWN_PARTS) -> list[tuple[str, str]]:
    """The first few changes inside `value`, each as a path such as `.scores[57]` and the text of what is there now."""
    if (cells := changed_cells(earlier, later)) is not None:
        places = zip(*np.unravel_index(np.flatnonzero(cells)[:most], cells.shape), strict=True)
        prefix, grid = (".iloc", value.iloc) if is_pandas(value) else ("", value)
        return [
            (f"{prefix}[{', '.join(map(str, at))}]", _part_text(grid[at if len(at) > 1 else at[0]])) for at in places
        ]
    old, new = getattr(earlier, "parts", None), getattr(later, "parts", None)
    if old is None or new is None or earlier.kind is not later.kind:
        return []
    keys = list(islice(_differing_keys(old, new), most))
    parts = _parts(value)
    found = []
    for key in keys:
        path, text = _path(value, key), _part_text(parts[key])
        inner = []
        if ELLIPSIS in text or not isinstance(parts[key], list | tuple | dict | set | np.ndarray):
            inner = changed_parts(_at(old, key), new[key], parts[key], most // len(keys))
        found += [(path + rest, shown) for rest, shown in inner] or [(path, text)]
    return found


def _holds_the_same(old: Snapshot, new: Snapshot) -> bool:
    """A checksum also changes with how a value lies in memory, such as whether two equal items are one object."""
    if new.digest_of_cells is not None:
        return new.digest_of_cells == old.digest_of_cells
    if new.kind not in (list, tuple, dict, set) or old.parts is None or new.parts is None:
        return False
    if len(old.parts) != len(new.parts) or any(True for _ in _differing_keys(old.parts, new.parts)):
        return False
    return new.kind is not dict or all(map(_is_same, old.parts, new.parts))


def _with_cells(snapshot: Snapshot, value: Any, earlier: Snapshot) -> Snapshot:
    size = 8 * value.size if is_pandas(value) else value.nbytes
    # Both copies are alive while they are compared, so there must be room for the next one too.
    if sum(_copied_bytes.values()) - _copied_bytes.get(earlier, 0) + 2 * size <= _MOST_COPIED_BYTES:
        snapshot.cells = value.copy() if is_pandas(value) else np.array(value)
        if size > _SMALL_BYTES:
            _copied_bytes[snapshot] = size
    return snapshot


def _parts(value: Any) -> Any:
    """A sequence of the value's items, or a dict of its entries, members or attributes."""
    if isinstance(value, list | tuple | deque | dict):
        return value
    if isinstance(value, set | frozenset):
        return dict(zip(value, value, strict=True))
    is_own = type(value).__module__ == "__main__"
    if is_own or hasattr(type(value), "fit"):
        return {name: part for name, part in attributes(value).items() if is_own or not name.startswith("_")}
    return {}


def _take_parts(value: Any, earlier: Any, deadline: float, depth: int) -> list[Any] | dict[Any, Any] | None:
    parts = _parts(value)
    is_keyed = isinstance(parts, dict)
    if len(parts) > _MOST_ITEMS or (is_keyed and not all(map(_is_plain_key, parts))):
        return None
    taken: Any = dict(parts) if is_keyed else list(parts)
    if IMMUTABLE.issuperset(map(type, taken.values() if is_keyed else taken)):
        return taken  # type: ignore[no-any-return]
    objects = [key for key, part in (taken.items() if is_keyed else enumerate(taken)) if type(part) not in IMMUTABLE]
    if len(objects) > _MOST_OBJECTS:
        return None
    for key in objects:
        taken[key] = take(taken[key], _at(earlier, key), deadline, depth * (len(objects) <= _MOST_OPENED_OBJECTS))
    return taken  # type: ignore[no-any-return]


def _is_plain_key(key: Any) -> bool:
    return (
        type(key) in IMMUTABLE or isinstance(key, np.generic) or (type(key) is tuple and all(map(_is_plain_key, key)))
    )


def _at(parts: Any, key: Any) -> Any:
    try:
        return parts[key]
    except (LookupError, TypeError):
        return _ABSENT


def _differing_keys(old: Any, new: Any) -> Iterator[Any]:
    if isinstance(new, dict):
        suspects = (key for key, part in new.items() if old.get(key, _ABSENT) is not part)
    else:
        suspects = compress(range(len(new)), map(operator.is_not, new, old + [_ABSENT] * (len(new) - len(old))))  # type: ignore[assignment]
    return (key for key in suspects if not _is_same(new[key], _at(old, key)))


def _path(value: Any, key: Any) -> str:
    if isinstance(value, set | frozenset):
        return "+"
    return (
        f"[{short_repr(key, _PART_LENGTH)}]" if isinstance(value, list | tuple | deque | dict) else storable(f".{key}")
    )


def _part_text(part: Any) -> str:
    return str(part) if isinstance(part, np.number | np.bool_) else short_repr(part, _PART_LENGTH)


def _is_same(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells 1 from 1.0 and 0.0 from -0.0, and takes NaN to be itself."""
    if one is other or type(one) is not type(other):
        return one is other
    if type(one) in (int, str, bytes, np.int64):
        return bool(one == other)
    return not isinstance(one, Snapshot) and repr(one) == repr(other)


def _has_same_numbers(old: Any, new: Any) -> bool:
    if old.shape != new.shape or old.dtype != new.dtype:
        return False
    return bool(old.tobytes() == new.tobytes()) if new.nbytes < _SMALL_BYTES else not _differing_bits(old, new).any()


def _differing_bits(old: Any, new: Any) -> Any:
    bits = f"u{new.itemsize}" if new.itemsize <= 8 else f"V{new.itemsize}"
    return old.view(bits) != new.view(bits)


def _differing(old: Any, new: Any) -> Mask:
    """Cells that only the new array has count as changed."""
    changed = np.ones(new.shape, bool)
    shared = tuple(slice(min(sizes)) for sizes in zip(old.shape, new.shape, strict=True))
    old, new = old[shared], new[shared]
    if old.dtype == new.dtype and not new.dtype.hasobject:
        changed[shared] = _differing_bits(old, new)
    else:
        old, new = old.astype(object), new.astype(object)
        suspects = np.frompyfunc(operator.is_not, 2, 1)(old, new).astype(bool)
        suspects[suspects.copy()] = ~np.frompyfunc(_is_same, 2, 1)(old[suspects], new[suspects]).astype(bool)
        changed[shared] = suspects
    return changed
