"""Walks through inspected values, and puts them into words."""

import re
from collections.abc import Callable, Iterator, Sequence

from app.checking.compare import shared_start
from app.text.messages import Message, gettext
from app.text.wording import listed, quote
from sandbox.observations import Cell, Value

_SHOWN_CELLS = 12
_SHARED_CHARACTERS = 20
_TELLING = re.compile(r"<class '|<[\w.|]+: ")  # a class, or a member of an enum


def parts(value: Cell) -> Iterator[Value]:
    """The value, and all that lies in it at any depth, apart from single numbers and texts."""
    if isinstance(value, Value):
        yield value
        for cell in (*value.cells, *(value.index or ()), *(value.columns or ())):
            if isinstance(cell, Value):
                yield from parts(cell)


def numbers_in(value: Cell) -> Iterator[float]:
    """Its floats and ints at any depth, without its labels and keys."""
    for cells in ((value,), *(part.cells for part in parts(value))):
        yield from (cell for cell in cells if isinstance(cell, int | float) and abs(cell) < 1e300)


def is_opaque(value: Value) -> bool:
    """Known only by a text that says nothing of its content, so that any object of its class would equal it."""
    return value.kind == "other" and value.text.startswith("<") and not _TELLING.match(value.text)


def show(cell: Cell) -> str:
    if not isinstance(cell, Value):
        return repr(cell)
    if cell.text or cell.kind in ("other", "error", "number"):
        return cell.text or cell.type
    if cell.kind == "set" and not cell.index:
        return "set()"
    items = list(map(show, (cell.index or () if cell.kind == "set" else cell.cells)[:_SHOWN_CELLS]))
    if cell.kind == "dict":
        items = [f"{show(key)}: {item}" for key, item in zip(cell.index or (), items, strict=False)]
    opening, closing = "{}" if cell.kind in ("dict", "set") else "()" if "tuple" in cell.bases else "[]"
    return f"{opening}{', '.join(items)}{', …' * (len(cell.cells) > _SHOWN_CELLS)}{closing}"


def show_apart(want: Cell, got: Cell) -> tuple[str, str]:
    """Two long texts are shown from just before the place where they differ."""
    own, theirs = show(want), show(got)
    shared = shared_start(own, theirs)
    if shared <= 2 * _SHARED_CHARACTERS:
        return own, theirs
    return f"…{own[shared - _SHARED_CHARACTERS :]}", f"…{theirs[shared - _SHARED_CHARACTERS :]}"


def type_name(cell: Cell) -> str:
    """NumPy's numbers count as Python's."""
    name = cell.type if isinstance(cell, Value) else type(cell).__name__
    return re.sub(r"^(float|complex)\d+$", r"\1", name[:40])


def describe(cell: Cell) -> str:
    if not isinstance(cell, Value) or cell.kind in ("other", "number"):
        return quote(show(cell))
    if cell.type == "ndarray" or cell.type.endswith("Array"):
        return gettext("an array of shape %(shape)s", shape=str(cell.shape))
    if cell.type.endswith("Index"):
        return gettext("an index of shape %(shape)s", shape=str(cell.shape))
    if cell.kind in ("grid", "too_large"):
        return gettext("a %(type)s of shape %(shape)s", type=cell.type[:40], shape=str(cell.shape))
    return gettext("a %(type)s", type=cell.type[:40])


def cell_namer(name: str, grid: Value, *, in_order: bool) -> Callable[[int], str]:
    """Gives the expression for the cell in a place. `in_order` says that the grid has not been rearranged."""
    name, axes = _as_operand(name), (grid.index, grid.columns)
    repeats = in_order and any(len(set(axis)) < len(axis) for axis in axes if axis)

    def name_of(place: int) -> str:
        position: list[int] = []
        for size in reversed(grid.shape):
            place, index = divmod(place, size)
            position.insert(0, index)
        if axes == (None, None) and not (grid.labelled and len(position) > 1):
            return name + ("".join(f"[{index}]" for index in position) if grid.bases else str(position))
        if repeats:
            return f"{name}.iloc{position}"
        labels = [show(axis[index]) if axis else str(index) for index, axis in zip(position, axes, strict=False)]
        return f"{name}.loc[{', '.join(labels)}]"

    return name_of


def item_name(name: str, whole: Value, label: Cell) -> str:
    """The expression for a dict's item, or for a field of an object such as a dataclass."""
    is_field = "dict" not in whole.bases and isinstance(label, str) and label.isidentifier()
    return f"{_as_operand(name)}.{label}" if is_field else f"{_as_operand(name)}[{show(label)}]"


def _as_operand(name: str) -> str:
    is_simple = name.rpartition("]")[2].replace(".", "").isidentifier() or name.endswith(("]", ")"))
    return name if is_simple else f"({name})"


def label_names(labels: Sequence[Cell] | None) -> str:
    return gettext("0, 1, 2 and so on") if labels is None else listed(quote(show(label)) for label in labels)


def shape_tip(want: Value, got: Value) -> Message | None:
    if len(want.shape) == 2 and got.shape == want.shape[::-1]:
        return gettext("Rows and columns are swapped.")
    if [size for size in want.shape if size != 1] == [size for size in got.shape if size != 1]:
        return gettext("They differ only by an axis of length 1.")
    if len(want.shape) != len(got.shape) or not want.shape:
        return None
    if got.type == "list":
        return (
            gettext("Is the `append` outside the loop?")
            if got.shape[0] == 1
            else gettext("Check how often the loop runs.")
        )
    if len(want.shape) == 1:
        return gettext("Check the `axis`, and which items you keep.")
    if want.shape[1:] == got.shape[1:]:
        return gettext("The columns fit, so check which table you start from and which rows you keep.")
    return gettext("The rows fit, so check which columns you keep.") if want.shape[0] == got.shape[0] else None
