"""What `rung preview` adds to the site: news of saved files, and each step as its author may see it."""

import hashlib
import os
from itertools import groupby
from pathlib import Path

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.authoring import prose_checks
from app.authoring.check import solution_of
from app.authoring.step_checks import StepCheck
from app.catalog.context import context_for
from app.catalog.files import stamp
from app.catalog.problems import Problem
from app.checking import value_text
from app.checking.verdict import BrokenStepError
from app.kinds.code import CodeStep
from app.learning import lookup
from app.web.services import services

blueprint = Blueprint("preview", __name__, url_prefix="/api/preview")

_SHOWN_CHARACTERS = 3000


@blueprint.app_template_global()
def files_version() -> str:
    """Changes when any of the author's files does."""
    stamps = []
    for folder, folders, names in os.walk(services().settings.lessons):
        folders[:] = [name for name in folders if not name.startswith(".")]
        stamps += [(name, stamp(Path(folder, name))) for name in names if not name.startswith(".")]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]


@blueprint.app_template_global()
def file_problems() -> list[tuple[Path, list[Problem], bool]]:
    """Each file that does not load, its problems, and whether an earlier version of it is being shown."""
    catalog = services().catalog
    problems, outdated = catalog.problems(), catalog.outdated_files()
    return [(file, list(found), file in outdated) for file, found in groupby(problems, lambda problem: problem.file)]


@blueprint.get("/version")
def version() -> ResponseReturnValue:
    return {"version": files_version()}


@blueprint.get("/steps/<course>/<lesson>/<step>")
def step_report(course: str, lesson: str, step: str) -> ResponseReturnValue:
    visit = lookup.visit(course, lesson, step)
    context = context_for(visit.lesson, visit.context.checker, services().settings, solution_of)
    runs, answer = [], None
    with services().waiting_room.seat():
        problems = list(StepCheck(visit.lesson, visit.step, context, reseeded=None).problems())
        try:
            answer = visit.step.right_answer(context)
            if isinstance(visit.step, CodeStep):
                exercise = visit.step.exercise(context)
                expectations = context.checker.expectations(exercise)
                runs = [(case, exercise, expectations.of(case)) for case in exercise.cases]
        except BrokenStepError:
            pass  # it is among the problems
    problems += prose_checks.problems(visit.lesson, services().catalog, only=visit.step)
    page = render_template(
        "preview/step.html", problems=problems, answer=answer, runs=runs, show=value_text.show, most=_SHOWN_CHARACTERS
    )
    return {"html": page, "problems": len(problems)}
