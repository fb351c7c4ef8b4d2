"""Sorts cells into texts, examples and questions. One notebook may mix styles."""

import ast
import re
from collections import deque
from dataclasses import replace

from app.authoring.importing import magics, markers, nbgrader, otter, otter_cells, regions
from app.authoring.importing.blocks import Block, Code, HiddenText, Question, Text
from app.authoring.importing.delimiters import MARK_SCHEME, SOLUTION
from app.authoring.importing.notebook import Cell, tidy
from app.authoring.importing.report import WRITTEN_ANSWER, Report, Topic
from app.authoring.importing.source import fenced, has_code, is_filler, names, statements

_FOLDED_ANSWER = re.compile(
    r"<details[^>]*>\s*<summary(?:(?!</summary>).){0,200}?(?:solution|answer).*?(?:</details>|\Z)"
    r"|^(?P<fence>`{3,}|:{3,})\{(?:solution|(?:admonition|dropdown|toggle)\}[^\n]*(?:solution|answer))"
    r".*?(?:^(?P=fence) *$|\Z)",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


def hides_answers(cells: list[Cell]) -> bool:
    """Whether this is a notebook of otter's or nbgrader's, which give students neither solutions nor saved output."""
    marked = (nbgrader.hides_something(cell) or regions.has_solution(cell.source) for cell in cells)
    return any(marked) or otter_cells.is_otter(cells)


def outline(cells: list[Cell], report: Report) -> list[Block]:
    is_source = any(map(nbgrader.has_region, cells))  # releasing a notebook removes its regions
    cells, mark_schemes = _without_mark_schemes(cells, report)
    waiting = deque(item for item in otter.gather(cells, report) if not isinstance(item, Cell) or item.source)
    blocks: list[Block] = []
    while waiting:
        item = waiting.popleft()
        if not isinstance(item, Cell):
            blocks.append(item)
        elif item.kind != "code":
            blocks += _text(item, waiting, blocks, report)
        elif nbgrader.is_answer(item) or regions.has_solution(item.source):
            blocks.append(nbgrader.question(item, may_be_released=not is_source or "checksum" in item.nbgrader))
        elif nbgrader.is_test(item) or _only_asserts(item, blocks):
            _add_tests(item, blocks, report)
        elif markers.is_solution(item):
            blocks.append(Question(item.number, "", markers.solution_in(item)))
        elif markers.is_exercise(item) or (markers.invites_answer(item) and _answer_follows(item, waiting)):
            blocks += _marked(item, waiting, report)
        elif "remove-cell" in item.tags and not names(item.source).binds:
            report.note(item.number, Topic.LEFT_OUT, "it is tagged `remove-cell`.")
        else:
            blocks.append(Code(item.number, item.source))
    for scheme in mark_schemes:
        place = max((at + 1 for at, block in enumerate(blocks) if block.cell <= scheme.cell), default=0)
        blocks.insert(place, scheme)
    for block in blocks:
        if isinstance(block, Question) and block.setup:
            report.note(block.cell, Topic.REVIEW, "learners can read `setup`, so its `# SEED` line gets another seed.")
    return [_in_plain_python(block, report) for block in blocks]


def _without_mark_schemes(cells: list[Cell], report: Report) -> tuple[list[Cell], list[HiddenText]]:
    """Takes the mark schemes out of code cells. Those in texts are found along with the written answers."""
    kept, schemes = [], []
    for cell in cells:
        shown, scheme = MARK_SCHEME.split(cell.source) if cell.kind == "code" else (cell.source, "")
        kept.append(replace(cell, source=shown))
        if scheme:
            report.note(cell.number, Topic.BY_HAND, "the mark scheme is kept only as a comment in the file.")
            schemes.append(HiddenText(cell.number, scheme))
    return kept, schemes


def _text(cell: Cell, waiting: deque[Cell | Block], before: list[Block], report: Report) -> list[Block]:
    shown, answer = regions.written_answer(cell.source)
    following = waiting[0] if waiting else None
    if nbgrader.is_wholly_answer(cell):
        shown, answer = "", cell.source
    elif (
        markers.is_solution(cell)
        and not SOLUTION.split(cell.source)[1]
        and ("solution" in cell.tags or _follows_a_task(before))
    ):
        shown, answer = "", cell.source
        heading_only = "\n" not in answer and answer.startswith("#")
        if isinstance(following, Cell) and _continues_answer(following, heading_only):
            waiting[0] = replace(following, tags=following.tags | {"solution"})
            if heading_only:
                return []
    answer = tidy("\n\n".join([answer, *(found[0] for found in _FOLDED_ANSWER.finditer(shown))]))
    shown = tidy(_FOLDED_ANSWER.sub("", shown))
    if answer or cell.nbgrader.get("task"):
        report.note(cell.number, Topic.BY_HAND, WRITTEN_ANSWER if answer else "the task is kept as text.")
    if shown and cell.kind != "markdown":
        report.note(cell.number, Topic.REVIEW, "a raw cell is shown as plain text.")
        shown = fenced(shown, "text")
    return [*([Text(cell.number, shown)] if shown else []), *([HiddenText(cell.number, answer)] if answer else [])]


def _continues_answer(cell: Cell, heading_only: bool) -> bool:
    if cell.kind == "code":
        return not markers.is_exercise(cell)
    return heading_only and not cell.source.startswith("#")


def _follows_a_task(before: list[Block]) -> bool:
    """Whether a task comes just before. Otherwise a heading "Solution" may be part of a worked example."""
    texts = " ".join(block.markdown for block in before[-2:] if isinstance(block, Text))
    asked = re.search(r"\b(exercise|question|task|challenge|your turn)\b", texts, re.IGNORECASE)
    return bool(asked) or any(isinstance(block, Question) for block in before[-1:])


def _answer_follows(cell: Cell, waiting: deque[Cell | Block]) -> int:
    """Counts the following cells that belong to the exercise, including its solution. Returns 0 if it has none."""
    for count in range(1, min(len(waiting), 3) + 1):
        other = waiting[count - 1]
        if not isinstance(other, Cell):
            break
        if other.kind == "code":
            announced = any(isinstance(text, Cell) and markers.is_solution(text) for text in list(waiting)[:count])
            implied = count == 1 and (markers.is_folded(other) or markers.points_below(cell))
            return count if announced or (implied and not nbgrader.is_test(other) and not _is_blank(other)) else 0
        if other.source.startswith("#") and not markers.is_solution(other):
            break
    return 0


def _is_blank(cell: Cell) -> bool:
    return markers.is_exercise(cell) and markers.question(cell, None).solution is None


def _marked(cell: Cell, waiting: deque[Cell | Block], report: Report) -> list[Block]:
    own = [other for _ in range(_answer_follows(cell, waiting)) if isinstance(other := waiting.popleft(), Cell)]
    answered = bool(own)
    question = markers.question(cell, markers.solution_in(own.pop()) if own else None)
    if question.solution is not None and not has_code(question.solution):
        question.solution = None
    if question.solution and not answered:
        report.note(cell.number, Topic.REVIEW, "no solution cell follows, so the marked code is taken as the solution.")
    elif not answered and waiting and isinstance(after := waiting[0], Cell) and after.kind == "code":
        advice = "If it is that exercise's solution, start it with `### Solution` and import again."
        if not (nbgrader.is_test(after) or markers.is_exercise(after)):
            report.note(after.number, Topic.REVIEW, f"learners see this cell, which follows an exercise. {advice}")
    blocks: list[Block] = []
    for text in own:
        if not markers.is_solution(text):
            blocks += _text(text, deque(), [], report)
        elif "\n" in text.source:
            report.note(text.number, Topic.BY_HAND, WRITTEN_ANSWER)
            blocks.append(HiddenText(text.number, text.source))
    return sorted([question, *blocks], key=lambda block: not isinstance(block, Text))


def _only_asserts(cell: Cell, before: list[Block]) -> bool:
    """Whether the cell follows an answer and holds only asserts, which makes it a test whatever its metadata says."""
    body = [node for node in statements(cell.source) if not (is_filler(node) or isinstance(node, ast.Import))]
    asserts = bool(body) and all(isinstance(node, ast.Assert) for node in body)
    return asserts and bool(before) and isinstance(before[-1], Question)


def _add_tests(cell: Cell, before: list[Block], report: Report) -> None:
    needed = names(cell.source).reads
    lead: list[str] = []
    for block in reversed(before):
        if isinstance(block, Question):
            nbgrader.add_tests(block, cell, "\n".join(lead))
            return
        if isinstance(block, Code) and needed.intersection(names(block.source).binds):
            lead.insert(0, block.source)
    report.note(cell.number, Topic.TEST, "no answer cell comes before it.")
    before.append(HiddenText(cell.number, cell.source))


def _in_plain_python(block: Block, report: Report) -> Block:
    def plain(source: str, cell: int = block.cell) -> str:
        cleaned = magics.plain_python(source, cell, report)
        return source if cleaned == tidy(source) else cleaned

    if isinstance(block, Code):
        if language := magics.other_language(block.source):
            report.note(block.cell, Topic.SCRIPT, f"a `%%{language}` cell cannot run here, so it is shown as text.")
            return Text(block.cell, fenced(block.source, language.lower()))
        source = plain(block.source)
        if source and has_code(block.source) and not has_code(source):
            return Text(block.cell, fenced(block.source))
        return Code(block.cell, source)
    if isinstance(block, Question):
        block.rewrite(plain)
    return block
