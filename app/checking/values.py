"""Compares inspected values with the solution's, and says how they differ."""

import math
from collections.abc import Sequence

from app.checking import labels, layouts, numbers
from app.checking.closeness import Closeness, as_number
from app.checking.compare import EXACT, matches
from app.checking.keys import Match
from app.checking.labels import key, lacking, too_many, wrong_columns, wrong_rows
from app.checking.noise import Noise
from app.checking.numbers import Number
from app.checking.value_text import cell_namer, describe, item_name, label_names, shape_tip, show, show_apart, type_name
from app.checking.verdict import Failure, Finding
from app.text.messages import Message, gettext, sentences
from app.text.wording import quote
from sandbox.observations import Cell, Value

_CELLS_FOR_CAUSES = 2000
_DOUBLES = (False, False)
_NO_RETURN = gettext("Is a `return` missing, or did a method change its object in place?")
_TEXT_AND_OTHER = gettext("One is text and the other is not.")


def difference(name: str, want: Cell, got: Cell, match: Match = EXACT, noise: Noise | None = None) -> Finding | None:
    """`name` is the expression that gave the values."""
    if _identical(want, got):
        return None
    return _Comparer(match, Closeness(want, match.tolerance, noise)).compare(name, want, got)


def counts_as(due: str, classes: Sequence[str]) -> bool:
    """Whether an error of these classes is the one that is due. A typing mistake is not just any exception."""
    is_slip = "SyntaxError" in classes or "NameError" in classes
    return due in classes and not (is_slip and due in ("Exception", "BaseException"))


def _finding(sentence: Message, *, named: bool = True) -> Finding:
    return Finding(Failure.VALUES, sentence, named)


class _Comparer:
    def __init__(self, match: Match, closeness: Closeness) -> None:
        self._match, self._closeness = match, closeness

    def compare(self, name: str, want: Cell, got: Cell) -> Finding | None:
        if "error" in (_kind(want), _kind(got)):
            return _wrong_error(name, want, got)
        if isinstance(got, Value) and got.type == "ellipsis" and got != want:
            return _finding(gettext("%(name)s is still `...`. Replace the dots with your answer.", name=quote(name)))
        want, got = layouts.alike(want, got)
        if _kind(want) != _kind(got):
            return _wrong_kind(name, want, got)
        if not isinstance(want, Value) or not isinstance(got, Value) or want.kind == "number":
            found = None if self._same_cell(want, got) else self._wrong_cells(name, [want], [got])
        elif want.kind in ("dict", "set"):
            found = self._compare_unordered(name, want, got)
        elif want.kind == "other":
            found = None if matches(want.text, got.text) else _wrong_kind(name, want, got)
        else:
            found = self._compare_grids(name, want, got)
        return found or self._wrong_type(name, want, got)

    def _compare_grids(self, name: str, want: Value, got: Value) -> Finding | None:
        if want.shape != got.shape or not (labels.is_whole(want) and labels.is_whole(got)):
            return _finding(
                sentences(
                    gettext(
                        "%(name)s has shape %(got)s, expected %(expected)s.",
                        name=quote(name),
                        got=str(got.shape),
                        expected=str(want.shape),
                    ),
                    shape_tip(want, got),
                )
            )
        both_labelled = want.labelled and got.labelled and len(want.shape) in (1, 2)
        if both_labelled and self._match.any_order:
            got = labels.in_order_of(want, got)
        for wrong, wanted, theirs in ((wrong_columns, want.columns, got.columns), (wrong_rows, want.index, got.index)):
            # A list or an array has no labels, and stands for a table whose labels are 0, 1, 2...
            if (wanted is not None or both_labelled) and not self._same_labels(wanted, theirs):
                return _finding(wrong(quote(name), wanted, theirs))
        singles = want.single, got.single
        name_of = cell_namer(name, got, in_order=not (both_labelled and self._match.any_order))
        for place, (a, b) in enumerate(zip(want.cells, got.cells, strict=True)):
            # In a pandas object, None and NaN are both a missing value.
            if _identical(a, b) or ((want.labelled or got.labelled) and _is_missing(a) and _is_missing(b)):
                continue
            if _kind(a) or _kind(b):
                found = self.compare(name_of(place), a, b)
            elif self._same_cell(a, b, singles):
                found = self._wrong_type(name_of(place), a, b) if self._match.types else None
            else:
                found = self._wrong_cells(name_of(place), want.cells, got.cells, place, singles)
            if found:
                return found
        return None

    def _compare_unordered(self, name: str, want: Value, got: Value) -> Finding | None:
        wanted, theirs = labels.entries(want), labels.entries(got)
        if missing := [quote(show(wanted[each][0])) for each in wanted if each not in theirs]:
            return _finding(lacking(quote(name), want, missing))
        if extra := [quote(show(theirs[each][0])) for each in theirs if each not in wanted]:
            return _finding(too_many(quote(name), want, extra))
        if want.type == got.type == "OrderedDict" and list(wanted) != list(theirs):
            return _finding(
                gettext(
                    "%(name)s has the right keys in another order: expected %(expected)s.",
                    name=quote(name),
                    expected=label_names(want.index),
                )
            )
        for each, (label, cell) in wanted.items():
            their_label, their_cell = theirs[each]
            if self._match.types and self.compare("", label, their_label):
                return _finding(
                    gettext("%(name)s has %(label)s, but as another type.", name=quote(name), label=quote(show(label)))
                )
            if found := self.compare(item_name(name, got, label), cell, their_cell):
                return found
        return None

    def _same_labels(self, want: Sequence[Cell] | None, got: Sequence[Cell] | None) -> bool:
        count = len(want or got or ())
        pairs = zip(want or range(count), got or range(count), strict=True)
        return all(_identical(a, b) or key(a) == key(b) for a, b in pairs)

    def _same_cell(self, want: Cell, got: Cell, singles: tuple[bool, bool] = _DOUBLES) -> bool:
        if as_number(want) is not None:
            return self._closeness.same(want, got, singles)
        return key(want) == key(got)

    def _wrong_type(self, name: str, want: Cell, got: Cell) -> Finding | None:
        if not self._match.types or type_name(want) == type_name(got):
            return None
        return _finding(
            gettext(
                "%(name)s has the right value, but its type is %(got)s, expected %(expected)s.",
                name=quote(name),
                got=quote(type_name(got)),
                expected=quote(type_name(want)),
            )
        )

    def _wrong_cells(
        self,
        name: str,
        want: Sequence[Cell],
        got: Sequence[Cell],
        place: int = 0,
        singles: tuple[bool, bool] = _DOUBLES,
    ) -> Finding:
        """`name` is that of the first cell that differs, which is in `place`."""
        own, theirs = want[place], got[place]
        expected, shown = show_apart(own, theirs)
        said = gettext(
            "%(name)s is %(got)s, expected %(expected)s.",
            name=quote(name),
            got=quote(shown),
            expected=quote(expected),
        )
        if theirs is None:
            return _finding(sentences(said, _NO_RETURN))
        if isinstance(theirs, str) != isinstance(own, str):
            return _finding(sentences(said, _TEXT_AND_OTHER))
        if isinstance(own, bool) and not isinstance(theirs, bool):
            return _finding(
                sentences(
                    said, gettext("The task asks for True or False, as a comparison gives, and not for a number.")
                )
            )
        if isinstance(theirs, bool) and as_number(own) is not None:
            return _finding(sentences(said, gettext("The task asks for a number, and not for True or False.")))
        pairs = [
            (Number(x, show(a)), Number(y, show(b)), self._same_cell(a, b, singles))
            for a, b in zip(want[:_CELLS_FOR_CAUSES], got, strict=False)
            if (x := _real(a)) is not None and (y := _real(b)) is not None
        ]
        wrong = [(a, b) for a, b, same in pairs if not same]
        if wrong and (cause := numbers.cause([(a, b) for a, b, _ in pairs], wrong)):
            return _finding(sentences(gettext("%(name)s is not as expected.", name=quote(name)), cause))
        if all(isinstance(a, bool) and b is (not a) for a, b in zip(want, got, strict=True)) and len(want) > 1:
            return _finding(
                sentences(said, gettext("Every True and False is the wrong way round, so check the comparison."))
            )
        return _finding(said, named=False)


def _identical(want: Cell, got: Cell) -> bool:
    """A quick test. Python's `==` alone would take `True` for 1, and 1 for 1.0."""
    return type(want) is type(got) and want == got and _same_types(want, got)


def _same_types(want: Cell, got: Cell) -> bool:
    """For two cells that are equal."""
    if not isinstance(want, Value) or not isinstance(got, Value):
        return type(want) is type(got)
    own, theirs = ((*each.cells, *(each.index or ()), *(each.columns or ())) for each in (want, got))
    return all(map(_same_types, own, theirs))


def _is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _real(cell: Cell) -> float | None:
    return float(cell) if isinstance(cell, int | float) and as_number(cell) is not None else None


def _kind(cell: Cell) -> str:
    """Empty for a single number, text, truth value or None."""
    if not isinstance(cell, Value) or cell.kind == "number":
        return ""
    return "grid" if cell.kind == "too_large" else cell.kind


def _wrong_error(name: str, want: Cell, got: Cell) -> Finding | None:
    due = want.type if isinstance(want, Value) and want.kind == "error" else None
    if not isinstance(got, Value) or got.kind != "error":
        return Finding(
            Failure.NO_ERROR,
            gettext(
                "%(name)s should raise %(expected)s, but it gives %(got)s.",
                name=quote(name),
                expected=quote(due),
                got=describe(got),
            ),
        )
    if due and counts_as(due, (got.type, *got.bases)):
        return None
    if got.type == "NameError" and name.isidentifier():
        return _finding(
            gettext("Your program does not define %(name)s. Check the name against the task.", name=quote(name))
        )
    if due:
        return Finding(
            Failure.NO_ERROR,
            gettext(
                "%(name)s should raise %(expected)s, but it raises %(got)s.",
                name=quote(name),
                expected=quote(due),
                got=quote(got.type),
            ),
        )
    return _finding(
        gettext("%(name)s raised %(error)s: %(text)s", name=quote(name), error=got.type[:60], text=got.text[:200])
    )


def _wrong_kind(name: str, want: Cell, got: Cell) -> Finding:
    tip = None
    if got is None:
        tip = _NO_RETURN
    elif isinstance(got, Value) and "method" in got.type:
        tip = gettext("Add `()` to call it.")
    elif isinstance(got, str) and _kind(want) == "other":
        tip = _TEXT_AND_OTHER
    elif isinstance(want, Value) and want.type in ("ndarray", "Series") and as_number(got) is not None:
        tip = gettext("Without `axis=`, NumPy reduces a whole array to one number.")
    both_opaque = isinstance(want, Value) and isinstance(got, Value) and want.type == got.type
    return _finding(
        sentences(
            gettext(
                "%(name)s is %(got)s, expected %(expected)s.",
                name=quote(name),
                got=describe(got),
                expected=describe(want),
            ),
            tip,
        ),
        named=not both_opaque,
    )
