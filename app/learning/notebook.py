"""A lesson as one Jupyter notebook that runs by itself, with the learner's own answers and never a solution."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat import v4

from app.catalog import files
from app.catalog.models import Lesson
from app.checking.exercise import program
from app.kinds.base import answer_text
from app.kinds.runnable import EditableStep, ProgramStep
from app.learning.visit import Visit
from app.text.messages import gettext

Cell = Any
_nb: Any = v4
_MAY_RAISE = {"tags": ["raises-exception"]}  # Jupyter's "Run All" goes on past such a cell
_DATA_NOTE = gettext("The lesson's data files. Run this cell once to unpack them; files that exist are left alone.")
_INPUT_NOTE = gettext("The lines that input() reads. Edit them to try others.")
_PASSED = gettext("My answer that passed:")
_MY_ANSWER = gettext("My answer:")


def as_notebook(lesson: Lesson, visits: list[Visit]) -> str:
    cells = [_nb.new_markdown_cell(f"# {lesson.title}\n\n{lesson.spec.summary}".strip())]
    own_files = [name for step in lesson.steps.values() for name in getattr(step, "files", ())]
    if data := visits[0].context.read_files(own_files):
        listing = "".join(f"    {file.path!r}: {file.base64!r},\n" for file in data)
        source = (
            f"# {_DATA_NOTE}\n"
            f"import base64, pathlib\n\nfor name, content in {{\n{listing}}}.items():\n"
            "    path = pathlib.Path(name)\n    if not path.exists():\n"
            "        path.parent.mkdir(parents=True, exist_ok=True)\n"
            "        path.write_bytes(base64.b64decode(content))"
        )
        cells.append(_nb.new_code_cell(source, metadata={"jupyter": {"source_hidden": True}}))
    if lesson.spec.setup:
        cells.append(_nb.new_code_cell(lesson.spec.setup.rstrip()))
    cells += (cell for visit in visits for cell in _step_cells(visit))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(_nb.new_notebook(cells=cells, metadata={"kernelspec": kernel})))  # type: ignore[no-untyped-call]


def _step_cells(visit: Visit) -> Iterator[Cell]:
    step, shown = visit.step, visit.step.shown(visit.shuffle)
    question = step.question(shown)
    if step.is_quiz and (past := visit.last_check()):
        question += _quiz_answer(_MY_ANSWER, past.answer)
        if (passed := visit.last_pass()) and passed.answer != past.answer:
            question += _quiz_answer(_PASSED, passed.answer)
    yield _markdown_cell(
        visit, "\n\n".join(filter(None, [f"## {step.title or step.id}", step.text, step.task, question]))
    )
    if not isinstance(step, ProgramStep):
        return
    if step.setup:
        yield _nb.new_code_cell(step.setup.rstrip())
    if isinstance(step, EditableStep):
        yield from _own_code_cells(visit, step, shown)
    else:
        yield _nb.new_code_cell(shown["code"].rstrip())


def _quiz_answer(heading: str, answer: object) -> str:
    return f"\n\n**{heading}**\n\n```\n{answer_text(answer)}\n```"


def _own_code_cells(visit: Visit, step: EditableStep, shown: dict[str, Any]) -> Iterator[Cell]:
    """The draft and, if it is something else, the answer that passed. That comes last, as later cells build on it."""
    draft = visit.draft().code or ""
    proven = visit.passing_code(step) if step.answer_field == "code" else step.opening_code

    def cell(lines: str) -> Cell:
        source = _typed_input(shown["stdin"]) + program(shown["given"], lines.rstrip("\n")) + shown["after"]
        may_raise = lines != proven or step.is_meant_to_raise
        return _nb.new_code_cell(source.rstrip(), metadata=_MAY_RAISE if may_raise else {})

    yield cell(draft)
    if step.answer_field == "code" and proven is not None and proven != draft:
        yield _nb.new_markdown_cell(f"**{_PASSED}**")
        yield cell(proven)


def _markdown_cell(visit: Visit, text: str) -> Cell:
    attachments: dict[str, dict[str | None, str]] = {}
    for name in sorted(visit.lesson.images):
        reference = re.compile(rf"""(?<=[("'<])(\./)?({re.escape(name)}|{re.escape(quote(name))})(?=[)"'> ])""")
        if reference.search(text):
            key = f"image-{len(attachments) + 1}"
            text = reference.sub(f"attachment:{key}", text)
            content = base64.b64encode(files.locate(visit.lesson.folder, name).read_bytes()).decode()
            attachments[key] = {mimetypes.guess_type(name)[0]: content}
    if figure := visit.step.figure:
        pictures = []
        for index, png in enumerate(visit.frames()):
            attachments[f"frame-{index + 1}"] = {"image/png": png}
            caption = "".join(figure.captions[index : index + 1])
            pictures.append(f"![{' '.join(figure.alt.split())}](attachment:frame-{index + 1})\n\n{caption}")
        above, _, below = text.partition("\n[figure]")
        text = "\n\n".join([above, *pictures, below]).strip()
    return _nb.new_markdown_cell(text, attachments=attachments)


def _typed_input(stdin: str) -> str:
    if not stdin:
        return ""
    return f'# {_INPUT_NOTE}\ntyped = iter({stdin.splitlines()!r})\ninput = lambda prompt="": next(typed)\n\n'
