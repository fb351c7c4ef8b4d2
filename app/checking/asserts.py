"""Takes `assert EXPRESSION == VALUE` out of the sandbox: the run reports the expression, and we compare it.

Whatever a run says of itself can be forged by the program in it. To pass here, it has to come up with the value.
"""

import ast
import contextlib
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.checking.closeness import as_exact, as_number, as_single
from app.checking.spec import parse
from app.checking.value_text import describe, show
from app.checking.verdict import Failure, Finding
from app.text.messages import gettext, sentences, verbatim
from app.text.wording import quote
from sandbox.observations import Cell, Value
from sandbox.protocol import Job, storable

_LONGEST_MESSAGE = 200
_JUDGES = re.compile(r"assert|(^|\.)(exit|quit|fail)$|^unittest\.main$")
_COMPARES = re.compile(r"(close|equals?)$")


@dataclass(frozen=True)
class Equality:
    place: int
    """Among the top-level statements of `after`."""
    statement: ast.Assert
    subject: ast.expr
    value: object

    def holds(self, cell: Cell) -> bool:
        """By Python's own rules, as the learner can read the assert and sees it run that way."""
        try:
            return _rebuilt(cell) == _as_reported(self.value)
        except TypeError:  # a forged key that cannot be hashed
            return False

    @property
    def is_decided_inside(self) -> bool:
        """Whether the subject does the comparing, as in `isclose(f(2), 4) == True`, and the run need only agree."""
        nodes = list(ast.walk(self.subject)) if isinstance(self.value, bool) else []
        sides = (side for node in nodes if isinstance(node, ast.Compare) for side in (node.left, *node.comparators))
        with_number = any(isinstance(side, ast.Constant) and isinstance(side.value, int | float) for side in sides)
        return with_number or any(_calls(node, _COMPARES) for node in nodes)

    def failure(self, cell: Cell, job: Job) -> Finding:
        line, message = job.source.count("\n") + self.statement.lineno, self.statement.msg
        is_plain = not isinstance(cell, Value) or cell.bases or cell.kind == "set"
        shown = quote(show(cell)) if is_plain else describe(cell)
        said = gettext(
            "The check on line %(line)s fails: %(name)s is %(got)s, expected %(expected)s.",
            line=line,
            name=quote(ast.unparse(self.subject)),
            got=shown,
            expected=quote(repr(self.value)),
        )
        own = str(message.value)[:_LONGEST_MESSAGE] if isinstance(message, ast.Constant) else ""
        return Finding(Failure.ASSERT, sentences(said, verbatim(own)), named=bool(own))


def subject_and_value(left: ast.expr, right: ast.expr) -> tuple[ast.expr, object] | None:
    """For two things that are to be equal, if just one of them is written out in full."""
    values = []
    for subject, other in ((left, right), (right, left)):
        with contextlib.suppress(ValueError, TypeError):
            values.append((subject, ast.literal_eval(other)))
    return values[0] if len(values) == 1 else None


def compared_in(statement: ast.stmt) -> tuple[ast.expr, object] | None:
    match statement:
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            return subject_and_value(left, right)
    return None


@functools.lru_cache(maxsize=1024)
def equalities(after: str) -> tuple[Equality, ...]:
    tree = parse(after)
    return tuple(
        Equality(place, statement, *found)
        for place, statement in enumerate(tree.body if isinstance(tree, ast.Module) else ())
        # A dtype equals many texts, by rules that only NumPy knows.
        if isinstance(statement, ast.Assert) and (found := compared_in(statement))
        if not any(getattr(node, "attr", "").startswith("dtype") for node in ast.walk(found[0]))
    )


def before_the_end(after: str) -> tuple[Equality, ...]:
    """Those above its last statement, which is the one that raises if `after` is meant to."""
    last = len(getattr(parse(after), "body", ())) - 1
    return tuple(equality for equality in equalities(after) if equality.place < last)


def left_inside(after: str, moved: Sequence[Equality]) -> bool:
    """Whether `after` still judges anything in the run itself."""
    nodes = ast.walk(parse(after) or ast.Pass())
    judging = [node for node in nodes if isinstance(node, ast.Assert | ast.Raise) or _calls(node, _JUDGES)]
    return len(judging) > len(moved) or any(equality.is_decided_inside for equality in moved)


def _calls(node: ast.AST, names: re.Pattern[str]) -> bool:
    return isinstance(node, ast.Call) and bool(names.search(ast.unparse(node.func)))


def recording(job: Job, moved: Sequence[Equality]) -> Job:
    """The job with only the subjects of these asserts, on the same lines. Their values never enter the run."""
    if not moved:
        return job
    lines = job.after.encode().split(b"\n")  # the tree counts columns in bytes
    for equality in reversed(moved):
        statement = equality.statement
        first, last = statement.lineno - 1, (statement.end_lineno or 0) - 1
        subject = f"({ast.unparse(equality.subject)}{chr(10) * (last - first)})".encode()
        joined = lines[first][: statement.col_offset] + subject + lines[last][statement.end_col_offset :]
        lines[first : last + 1] = joined.split(b"\n")
    return replace(job, after=b"\n".join(lines).decode(), recorded=tuple(equality.place for equality in moved))


def _as_reported(value: object) -> object:
    """A run spells out NUL and lone surrogates in its texts."""
    if isinstance(value, dict):
        return {_as_reported(key): _as_reported(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return type(value)(map(_as_reported, value))
    return storable(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class _Single:
    """NumPy compares a float32 in its own precision."""

    number: complex

    def __eq__(self, other: object) -> bool:
        return self.number == (as_single(other) if isinstance(other, float) and abs(other) < 1e38 else other)

    def __hash__(self) -> int:
        return hash(self.number)


@dataclass(frozen=True, eq=False)
class _ArrayOfOne:
    """It equals its only cell, within any number of brackets."""

    cell: object

    def __eq__(self, other: object) -> bool:
        while isinstance(other, list | tuple) and len(other) == 1:
            other = other[0]
        return self.cell == other


def _rebuilt(cell: Cell) -> object:
    """The value as Python's own types. Anything else becomes an object that equals nothing."""
    if not isinstance(cell, Value):
        return cell
    if cell.kind == "number":
        number = as_number(cell) if (exact := as_exact(cell)) is None else exact
        return object() if number is None else _Single(complex(number)) if cell.single and exact is None else number
    if cell.kind in ("set", "grid") and "set" in cell.bases:
        return frozenset(map(_rebuilt, cell.index or cell.cells))
    if cell.kind == "dict" and "dict" in cell.bases:
        return dict(zip(map(_rebuilt, cell.index or ()), map(_rebuilt, cell.cells), strict=False))
    if cell.kind == "grid" and cell.bases:
        return (list if "list" in cell.bases else tuple)(map(_rebuilt, cell.cells))
    if cell.kind == "grid" and len(cell.cells) == 1 and cell.type.endswith(("ndarray", "Index")):
        only = cell.cells[0]
        return _ArrayOfOne(_Single(only) if cell.single and isinstance(only, float) else _rebuilt(only))
    if cell.kind == "other" and cell.type in ("int", "bytes", "bytearray", "ellipsis") and len(cell.text) < 100_000:
        match parse(cell.text, "eval"):
            case ast.Expression(ast.Constant(value)):
                return value
            case ast.Expression(ast.UnaryOp(ast.USub(), ast.Constant(int(size)))):
                return -size
    return object()
