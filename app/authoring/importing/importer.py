"""Imports notebooks into a course, one lesson each."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from app.authoring.check import Runners
from app.authoring.importing import notebook, otter_cells, writer
from app.authoring.importing.assets import Assets
from app.authoring.importing.blocks import sources
from app.authoring.importing.dependencies import Dependencies
from app.authoring.importing.examples import ImportContext
from app.authoring.importing.lesson import StepBuilder, slug, unused, with_files
from app.authoring.importing.markdown import MarkdownAdapter
from app.authoring.importing.notebook import Cell
from app.authoring.importing.outline import hides_answers, outline
from app.authoring.importing.report import CannotImportError, Report, Topic
from app.authoring.importing.trial import TrialRunner
from app.catalog.loader import ids_and_next_number, load_lesson, name_of
from app.catalog.problems import BadFileError
from app.settings import Settings
from sandbox.protocol import RunnerError


@dataclass(frozen=True)
class _PendingLesson:
    """A notebook that has been read, with the id and the path that its lesson will have."""

    cells: list[Cell]
    id: str
    path: Path


def import_notebooks(paths: Sequence[Path], course: Path, settings: Settings, runners: Runners) -> Iterator[Report]:
    """Imports each notebook as the course's next lesson. A file that is refused does not stop the others."""
    taken, number = ids_and_next_number(course)

    # All ids are settled first, so that notebooks can link to each other.
    reports = [Report(path) for path in dict.fromkeys(paths)]
    pending_lessons: dict[Path, _PendingLesson] = {}
    for report in reports:
        try:
            cells = notebook.read(report.notebook)
        except CannotImportError as error:
            report.refusal = str(error)
            continue
        wanted = slug(re.sub(r"^[\d\W_]+(?=[^\d\W_])", "", name_of(report.notebook.with_suffix("")))) or "lesson"
        id = unused(wanted, taken)
        if id != wanted:
            report.note(0, Topic.REVIEW, f'the course already has a lesson "{wanted}", so this one is "{id}".')
        taken.add(id)
        pending_lessons[report.notebook] = _PendingLesson(cells, id, course / f"{number:02}-{id}.yaml")
        number += 1

    course_id = name_of(Path(os.path.abspath(course)))
    pages = {
        os.path.abspath(path): f"/learn/{quote(course_id)}/{quote(pending.id)}"
        for path, pending in pending_lessons.items()
    }
    for report in reports:
        if pending := pending_lessons.get(report.notebook):
            try:
                _import(pending, report, pages, settings, runners)
            except CannotImportError as error:
                report.refusal = str(error)
            except (ValidationError, RecursionError):
                report.refusal = "one of its cells is nested too deeply, or makes a step that Rung cannot read."
            except RunnerError as error:
                report.refusal = f"{error} Try again."
            except OSError as error:
                report.refusal = f"{error.filename} cannot be written: {error.strerror}."
        yield report


def _import(
    pending: _PendingLesson, report: Report, pages: Mapping[str, str], settings: Settings, runners: Runners
) -> None:
    folder = report.notebook.parent
    assets = Assets(
        folder, pending.path.parent, pending.id, report, otter_cells.autograder_files(pending.cells, folder)
    )
    secret = hides_answers(pending.cells)
    blocks = with_files(outline(pending.cells, report), assets)
    dependencies = Dependencies(source for block in blocks for source in sources(block))
    trial = TrialRunner(runners, settings, assets, dependencies)

    def adapt_markdown(cell: int, text: str) -> str:
        adapter = MarkdownAdapter(
            pending.cells[cell - 1], assets, report, lambda link: pages.get(os.path.abspath(folder / link))
        )
        return adapter.adapt(text)

    def printed_by(cell: int) -> str:
        return "" if secret else pending.cells[cell - 1].printed

    builder = StepBuilder(blocks, ImportContext(dependencies, trial, report, printed_by, secret), adapt_markdown)
    if not (steps := builder.steps()):
        raise CannotImportError("it has no text or code to make a step of.")
    head: dict[str, Any] = {"title": builder.title or pending.id.replace("-", " ").capitalize()}
    head |= {"solutions": "never"} if secret else {}
    head |= {"files": sorted(assets.data.values())} if assets.data else {}
    head |= {"setup": f"{trial.setup}\n"} if trial.setup else {}
    # The lesson comes last, so that a running server never sees it without its files.
    contents = {**assets.contents, pending.path.name: writer.lesson_text(head, steps).encode()}

    with tempfile.TemporaryDirectory(dir=settings.data) as trial_folder:
        _write(Path(trial_folder), contents)
        try:
            load_lesson(Path(trial_folder, pending.path.name), "")
        except BadFileError as error:
            reason = re.sub(r"`[^`]*`", "some code", error.problems[0].message)
            raise CannotImportError(f"the lesson would not load: {reason}") from None
    course = pending.path.parent
    # A file that is already there has the same content, or `assets` would have chosen another name.
    _write(
        course,
        {name: data for name, data in contents.items() if name == pending.path.name or not (course / name).exists()},
    )
    report.lesson, report.steps, report.files = pending.path, len(steps), sorted(assets.contents)


def _write(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
