"""A checksum of all that a value holds, by which the tracer tells whether it has changed."""

import contextlib
import pickle
import types
import zlib
from collections import deque
from time import thread_time
from typing import Any

import numpy as np

_CELLS_AT_ONCE = 65536
_CONTAINERS = (dict, list, tuple, set, frozenset, deque)
_CODE = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType)
# A figure is seen in its picture, a search tree counts its queries, and itertools warns if it is asked for its state.
_KNOWN_BY_REPR = ("matplotlib.", "mpl_toolkits.", "sklearn.neighbors._kd_tree", "sklearn.neighbors._ball", "itertools")


class TooLargeError(Exception):
    """The value could not be read in the time allowed."""


def digest(value: Any, deadline: float) -> int:
    """`deadline` is in the seconds of `thread_time`."""
    checksum = _Checksum(deadline)
    pickler = _Pickler(checksum)
    pickler.dump(value)
    while pickler.waiting:
        pickler.dump(_contents(pickler.waiting.popleft(), checksum))
    return checksum.value


def attributes(value: Any) -> dict[str, Any]:
    """An object's attributes. For the program's own classes, these include slots and the data of the class."""
    found = {}
    for owner in reversed(type(value).__mro__):
        for name, member in vars(owner).items() if owner.__module__ == "__main__" else ():
            if isinstance(member, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # The slot is empty.
                    found[name] = member.__get__(value)
            elif not name.startswith("_") and not hasattr(type(member), "__get__"):
                found[name] = member
    with contextlib.suppress(AttributeError):
        found.update(object.__getattribute__(value, "__dict__"))
    return found


class _Checksum:
    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self.value = 0

    def write(self, data: Any) -> None:
        if thread_time() > self._deadline:
            raise TooLargeError
        self.value = zlib.crc32(data, self.value)


class _Pickler(pickle.Pickler):
    """Pickle walks built-in containers at the speed of C. Other objects wait in a queue, so no chain is too long."""

    def __init__(self, checksum: _Checksum) -> None:
        super().__init__(checksum, protocol=4)
        self.waiting: deque[Any] = deque()

    def reducer_override(self, value: Any) -> Any:
        if value is int:
            return NotImplemented
        self.waiting.append(value)
        return int, ()


def _contents(value: Any, checksum: _Checksum) -> object:
    """What an object holds. No method of the program's own is called, as that could change what the program does."""
    kind = type(value)
    if issubclass(kind, _CODE):
        return id(value)
    if issubclass(kind, np.ndarray | np.generic):
        return _array_contents(value, checksum)
    if kind.__module__ == "__main__":
        return id(kind), attributes(value), _inherited_contents(value)
    if not kind.__module__.startswith(_KNOWN_BY_REPR):
        with contextlib.suppress(Exception):  # Files, locks and generators cannot say what they hold.
            recipe = value.__reduce_ex__(4)
            return id(kind), recipe[1:3], [list(items or ()) for items in recipe[3:5]]
    return id(value), repr(value)


def _inherited_contents(value: Any) -> object:
    """What an object of the program's own class holds by being a list, a number or the like."""
    base: Any
    for base in _CONTAINERS:
        if isinstance(value, base):
            return list(dict.items(value) if base is dict else base.__iter__(value))
    for base in (int, float, complex, str, bytes, BaseException):
        if isinstance(value, base):
            return base.__repr__(value)
    return None


def _array_contents(value: Any, checksum: _Checksum) -> object:
    array = np.asarray(value)
    mask = value.mask if isinstance(value, np.ma.MaskedArray) else None
    if array.dtype.hasobject:
        return array.shape, array.tolist(), mask
    if array.flags.forc:
        checksum.write(array.ravel("K").view(np.uint8))
    else:
        for cells in np.nditer(array, ["external_loop", "buffered", "zerosize_ok"], buffersize=_CELLS_AT_ONCE):
            checksum.write(np.asarray(cells).tobytes())
    return array.shape, array.dtype.str, array.flags.fnc, mask
