"""Takes `assert EXPRESSION == VALUE` out of the sandbox: the run reports the expression, and we compare it.

Whatever a run says of itself can be forged by the program in it. To pass here, it has to come up with the value.
"""

import ast
import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from app.checking.closeness import as_number, as_single
from app.checking.spec import parse
from app.checking.value_text import describe, show
from app.checking.verdict import Failure, Finding
from app.text.messages import gettext, sentences, verbatim
from app.text.wording import quote
from sandbox.observations import Cell, Value
from sandbox.protocol import Job, storable

_LONGEST_MESSAGE = 200


@dataclass(frozen=True)
class Equality:
    place: int
    """Among the top-level statements of `after`."""
    statement: ast.Assert
    subject: ast.expr
    value: object

    def holds(self, cell: Cell) -> bool:
        """By Python's own rules, as the learner can read the assert and sees it run that way."""
        while isinstance(cell, Value) and cell.type == "ndarray" and len(cell.cells) == 1:
            if isinstance(self.value, list | tuple) and len(self.value) == 1:
                return replace(self, value=self.value[0]).holds(cell)
            cell = cell.cells[0]
        if isinstance(cell, Value) and cell.single and isinstance(self.value, float) and abs(self.value) < 1e38:
            return as_number(cell) == as_single(self.value)  # NumPy compares a float32 in its own precision
        try:
            return _rebuilt(cell) == _as_reported(self.value)
        except TypeError:  # a forged key that cannot be hashed
            return False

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


def left_inside(after: str, moved: Sequence[Equality]) -> bool:
    """Whether `after` still judges anything in the run itself."""
    statements = (node for node in ast.walk(parse(after) or ast.Pass()) if isinstance(node, ast.stmt | ast.Call))
    judging = [
        node
        for node in statements
        if isinstance(node, ast.Assert | ast.Raise)
        or (isinstance(node, ast.Call) and "assert" in ast.unparse(node.func))
    ]
    return len(judging) > len(moved)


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


def _rebuilt(cell: Cell) -> object:
    """The value as Python's own types. Anything else becomes an object that equals nothing."""
    if not isinstance(cell, Value):
        return cell
    if cell.kind == "number":
        with contextlib.suppress(ArithmeticError, ValueError):
            if cell.type in ("Decimal", "Fraction") and len(cell.text) < 1000:
                return Decimal(cell.text) if cell.type == "Decimal" else Fraction(*map(int, cell.text.split("/")))
        return as_number(cell)
    if cell.kind == "set":
        return frozenset(map(_rebuilt, cell.index or ()))
    if cell.kind == "dict" and "dict" in cell.bases:
        return dict(zip(map(_rebuilt, cell.index or ()), map(_rebuilt, cell.cells), strict=False))
    if cell.kind == "grid" and cell.bases:
        return (list if "list" in cell.bases else tuple)(map(_rebuilt, cell.cells))
    if cell.kind == "other" and cell.type in ("int", "bytes", "ellipsis") and len(cell.text) < 100_000:
        literal = parse(cell.text, "eval")
        if isinstance(literal, ast.Expression) and isinstance(literal.body, ast.Constant):
            return literal.body.value
    return object()
