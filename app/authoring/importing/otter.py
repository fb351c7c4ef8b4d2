"""Reads otter's notebooks, in which raw cells mark where each question, its solution and its tests begin and end."""

import ast
import re
from dataclasses import dataclass, field, replace
from typing import Any

from app.authoring.importing import markers, nbgrader, otter_cells, regions
from app.authoring.importing.blocks import Block, Code, HiddenText, Question, Test, Text
from app.authoring.importing.delimiters import HIDDEN_TESTS
from app.authoring.importing.notebook import Cell, tidy
from app.authoring.importing.report import WRITTEN_ANSWER, Report, Topic
from app.authoring.importing.source import statements

_HIDDEN_COMMENT = re.compile(r"\A\s*#.*\bhidden\b.*", re.IGNORECASE)
# otter hides a test for any value that YAML does not read as false, even "false" in quotes.
_HIDDEN_KEY = re.compile(r"""\bhidden["']?\s*:(?! *(false|no|off|0) *(#.*)?$)""", re.IGNORECASE | re.MULTILINE)
_SOLUTION_TAG = "otter_assign_solution_cell"


@dataclass
class _OpenQuestion:
    cell: int
    config: dict[str, Any]
    part: str = ""
    answers: list[Question] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    test_points: float = 0

    @property
    def by_hand(self) -> bool:
        return str(self.config.get("manual")).lower() in ("true", "yes", "on")


def gather(cells: list[Cell], report: Report) -> list[Cell | Block]:
    """Turns otter's questions into blocks. Other cells pass through, without the lines that otter removes."""
    if not otter_cells.is_otter(cells):
        return list(cells)
    assignment = otter_cells.assignment_config(cells, report.notebook.parent)
    found: list[Cell | Block] = []
    current: _OpenQuestion | None = None
    for cell in otter_cells.in_raw_format(cells):
        words = otter_cells.delimiter(cell, in_question=current is not None)
        if words in ("BEGIN QUESTION", "END QUESTION"):
            _close(current, report)
            current = _OpenQuestion(cell.number, otter_cells.config(cell.source)) if "BEGIN" in words else None
        elif words == "ASSIGNMENT CONFIG":
            report.note(cell.number, Topic.LEFT_OUT, "otter's settings for the assignment do not apply in Rung.")
        elif words:
            current = current or _OpenQuestion(cell.number, {})
            edge, part = words.split()
            current.part = part if edge == "BEGIN" else ""
        elif otter_cells.is_ignored(cell):
            report.note(cell.number, Topic.LEFT_OUT, "it is marked `# IGNORE`.")
        elif current and current.part == "TESTS" and cell.kind == "code":
            _add_test(current, cell)
        elif (cell := _cleaned(cell, assignment, report)).source:
            found += _blocks_for(current or _OpenQuestion(cell.number, {}), cell, report)
    _close(current, report)
    return found


def _cleaned(cell: Cell, assignment: dict[str, Any], report: Report) -> Cell:
    source = otter_cells.without_ignored_lines(cell.source)
    if source != cell.source:
        report.note(cell.number, Topic.LEFT_OUT, "its lines that are marked `IGNORE` or `PLUGIN` are removed.")
    return replace(cell, source=otter_cells.with_students_seed(source, assignment))


def _blocks_for(current: _OpenQuestion, cell: Cell, report: Report) -> list[Cell | Block]:
    """Returns what a cell becomes, which depends on the part of the question that it stands in."""
    if cell.kind != "code":
        if current.part in ("SOLUTION", "TESTS") or _SOLUTION_TAG in cell.tags:
            report.note(cell.number, Topic.BY_HAND, WRITTEN_ANSWER)
            return [HiddenText(cell.number, cell.source)]
        is_plain_prompt = current.part == "PROMPT" and not nbgrader.hides_something(cell)
        return [Text(cell.number, cell.source) if is_plain_prompt else cell]
    if regions.has_solution(cell.source) or nbgrader.is_answer(cell):
        current.answers.append(nbgrader.question(cell))
    elif current.part == "SOLUTION" and not current.answers:
        # otter would hand out a cell without marks as it stands, but it may well be the answer.
        current.answers.append(Question(cell.number, "", cell.source))
    elif current.part == "SOLUTION" and (current.by_hand or markers.is_solution(cell)):
        return [HiddenText(cell.number, cell.source)]
    elif markers.is_solution(cell):
        return [cell]
    else:
        cell = replace(cell, source=regions.without_line_marks(cell.source))
        return [Code(cell.number, cell.source) if current.part == "SOLUTION" and not nbgrader.is_test(cell) else cell]
    return [current.answers[-1]]


def _add_test(current: _OpenQuestion, cell: Cell) -> None:
    header = otter_cells.TEST_CONFIG.match(cell.source)
    settings = header["config"].rstrip("\"'; \t") if header else ""
    source = tidy(cell.source[header.end() if header else 0 :])
    hidden = bool(_HIDDEN_KEY.search(settings) or _HIDDEN_COMMENT.match(source) or HIDDEN_TESTS.split(source)[1])
    source = otter_cells.without_ignored_lines(source)
    if "#" in source and (body := statements(source)):  # otter gives out a test without its comments
        source = "\n".join(map(ast.unparse, body))
    elif not statements(source):  # this may be no test at all, so learners had better not see it
        hidden = True
    # otter calls a test function itself, with the learner's values of the names that it takes.
    if function := re.search(r"^def (test\w*)\(([^)]*)\)", source, re.MULTILINE):
        source = tidy(re.sub(rf"^{function[1]}\(.*\)\s*$", "", source, flags=re.MULTILINE))
        arguments = ", ".join("globals()" if name == "env" else name for name in re.findall(r"\w+", function[2]))
        source += f"\n\n{function[1]}({arguments})"
    current.tests.append(Test(cell.number, source, hidden, echoes=not function))
    current.test_points += nbgrader.points(otter_cells.config(settings).get("points")) or 0


def _close(current: _OpenQuestion | None, report: Report) -> None:
    if not current:
        return
    for answer in current.answers:
        answer.name, answer.by_hand = str(current.config.get("name", "")), current.by_hand
    if current.answers:
        last = current.answers[-1]
        last.tests += current.tests
        worth = current.config.get("points")
        if isinstance(worth, dict):
            worth = [worth.get("each", 1)] * len(current.tests)
        last.points = nbgrader.points(worth) or current.test_points or None
    else:
        if current.by_hand:
            report.note(current.cell, Topic.BY_HAND, "the question is kept as text.")
        for test in current.tests:
            report.note(test.cell, Topic.TEST, "its question has no solution cell.")
