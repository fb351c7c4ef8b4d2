"""Reads nbgrader's notebooks, in which a cell's metadata says whether it is an answer or a test."""

import math
import re

from app.authoring.importing import regions
from app.authoring.importing.blocks import Question, Test
from app.authoring.importing.delimiters import HIDDEN_TESTS
from app.authoring.importing.notebook import Cell, tidy
from app.authoring.importing.source import has_code, statements

_RELEASED = re.compile(r"^([ \t]*)# YOUR CODE HERE\n\s*raise NotImplementedError(\(\))?", re.MULTILINE)
_ONLY_STUB = re.compile(r"(#\W*YOUR (CODE|ANSWER) HERE\W*)?", re.IGNORECASE)
_AUTOTEST = re.compile(r"^(?P<indent>[^\S\n]*)#(?P<lead>.*?)AUTOTEST(?P<expressions>.*)\n?", re.MULTILINE)
_COLLECTED = "autotest_values"
_MADE_UP_ID = re.compile(r"cell-[0-9a-f]+|[0-9a-f-]{16,}")


def is_answer(cell: Cell) -> bool:
    return bool(cell.nbgrader.get("solution"))


def is_wholly_answer(cell: Cell) -> bool:
    """nbgrader hides all of an answer cell unless the cell has its own mark, spelt exactly."""
    return is_answer(cell) and "BEGIN SOLUTION" not in cell.source


def is_test(cell: Cell) -> bool:
    graded = cell.nbgrader.get("grade") and not is_answer(cell)
    marked = HIDDEN_TESTS.split(cell.source)[1] or _AUTOTEST.search(cell.source)
    return cell.kind == "code" and bool(graded or marked)


def has_region(cell: Cell) -> bool:
    return bool(regions.written_answer(cell.source)[1])


def hides_something(cell: Cell) -> bool:
    return is_answer(cell) or has_region(cell) or is_test(cell)


def question(cell: Cell, *, may_be_released: bool = False) -> Question:
    """`may_be_released` says that the cell may be a student's copy, in which a stub stands for the solution."""
    source, hidden = regions.hidden_tests(cell.source)
    autotests = _autotests(cell.number, source, hidden=True)
    source = tidy(_AUTOTEST.sub("", source))
    if regions.has_solution(source):
        found = regions.question(cell.number, source)
        if is_wholly_answer(cell):
            found.head = found.starter = ""
    elif may_be_released and _RELEASED.search(source):
        starter = _RELEASED.sub(lambda stub: regions.placeholder([f"{stub[1]}x"])[0], source)
        found = Question(cell.number, starter, None)
    else:  # nbgrader takes the whole of such a cell for the solution
        is_stub = _ONLY_STUB.fullmatch(source) or _RELEASED.fullmatch(source)
        found = Question(cell.number, "", None if is_stub else source)
    found.by_hand = is_answer(cell) and bool(cell.nbgrader.get("grade"))
    found.tests += autotests + _tests(cell.number, hidden, hidden=True)
    name = str(cell.nbgrader.get("grade_id") or "")
    found.name = "" if _MADE_UP_ID.fullmatch(name) else name
    return found


def add_tests(question: Question, cell: Cell, lead: str = "") -> None:
    """Adds a cell's tests to the question. `lead` is code between the answer and the tests that the tests need."""
    for source, hidden in zip(regions.hidden_tests(cell.source), (False, True), strict=True):
        question.tests += _tests(cell.number, source, hidden=hidden, lead=lead)
    if worth := points(cell.nbgrader.get("points")):
        question.points = (question.points or 0) + worth


def _tests(cell: int, source: str, *, hidden: bool, lead: str = "") -> list[Test]:
    nested = [line for line in _AUTOTEST.finditer(source) if line["indent"]]
    collecting = tidy(f"{lead}\n{_COLLECTED} = []\n{_AUTOTEST.sub(_collecting_line, source)}\n{_COLLECTED}")
    if nested and statements(collecting):
        # An AUTOTEST in a loop or a branch needs the names that are set around it, so its values are gathered there.
        written = [Test(cell, collecting, hidden or any("HASHED" in line["lead"] for line in nested), echoes=True)]
        source = _AUTOTEST.sub(lambda line: "" if line["indent"] else line[0], source)
    else:
        code = tidy(_AUTOTEST.sub("", source))
        written = [Test(cell, tidy(f"{lead}\n{code}"), hidden)] if has_code(code) else []
    return written + _autotests(cell, source, hidden=hidden)


def _collecting_line(line: re.Match[str]) -> str:
    return f"{line['indent']}{_COLLECTED}.extend([{', '.join(_expressions(line))}])\n" if line["indent"] else ""


def _expressions(line: re.Match[str]) -> list[str]:
    return [expression.strip() for expression in line["expressions"].split(";") if expression.strip()]


def _autotests(cell: int, source: str, *, hidden: bool) -> list[Test]:
    """A `HASHED` test is hidden, because a failed visible one would show the value that nbgrader keeps secret."""
    return [
        Test(cell, expression, hidden or "HASHED" in line["lead"], echoes=True)
        for line in _AUTOTEST.finditer(source)
        for expression in _expressions(line)
    ]


def points(written: object) -> float | None:
    try:
        worth = math.fsum(map(float, map(str, written if isinstance(written, list) else [written])))
    except (ValueError, OverflowError):
        return None
    return worth if 0 <= worth <= 1000 else None
