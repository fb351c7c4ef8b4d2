"""The pages that a learner reads."""

import functools
import re
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.catalog import renames
from app.catalog.models import Course, Lesson
from app.grading import agenda, overview
from app.kinds.base import Step
from app.kinds.runnable import EditableStep
from app.learning import data_previews as previews
from app.learning import lookup
from app.learning.visit import Visit
from app.progress.standings import Standing
from app.progress.summary import Progress
from app.text.messages import gettext
from app.text.refusals import SignInNeededError
from app.web import session
from app.web.services import services

blueprint = Blueprint("pages", __name__)

_FIGURE_PLACE = re.compile(r"^\[figure\][ \t]*$", re.MULTILINE)


@blueprint.app_template_global()
def lesson_url(lesson: Lesson, step: Step | None = None) -> str:
    if step is None or lesson.spec.layout == "page":
        return url_for(
            "pages.lesson", course=lesson.course_id, lesson=lesson.id, _anchor=f"step-{step.id}" if step else None
        )
    return url_for("pages.step", course=lesson.course_id, lesson=lesson.id, step=step.id)


@blueprint.app_template_global()
@functools.lru_cache(maxsize=4096)  # the home page has one for each course
def course_url(course_id: str) -> str:
    return url_for("pages.course", course=course_id)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    session.require_entry()
    if not (courses := services().catalog.courses()):
        services().catalog.require_complete()
    progress = _progress(courses)
    return render_template(
        "home.html", courses=courses, progress=progress, resume=progress.resume(courses), tasks=_coming_tasks()
    )


@blueprint.get("/learn/<course>")
def course(course: str) -> ResponseReturnValue:
    session.require_entry()
    if (found := services().catalog.course(course)) is None:
        if moved := renames.successor(services().catalog, course):
            return redirect(course_url(moved[0].id))
        services().catalog.require_settled(course)
        abort(404)
    progress = _progress([found])
    return render_template("course.html", course=found, progress=progress, resume=progress.resume([found]))


@blueprint.get("/learn/<course>/<lesson>")
def lesson(course: str, lesson: str) -> ResponseReturnValue:
    its_course, its_lesson = lookup.find_lesson(course, lesson)
    if its_lesson.name != f"{course}/{lesson}":
        return redirect(lesson_url(its_lesson))
    return _lesson_page(its_course, its_lesson, None)


@blueprint.get("/learn/<course>/<lesson>/<step>")
def step(course: str, lesson: str, step: str) -> ResponseReturnValue:
    found = lookup.find_step(course, lesson, step)
    its_course, its_lesson = found[:2] if found else lookup.find_lesson(course, lesson)
    if lookup.refusal_at(its_lesson):
        return _lesson_page(its_course, its_lesson, None)
    if found is None:
        flash(gettext("That step is not in this lesson any more."))
        return redirect(lesson_url(its_lesson))
    if its_lesson.key(found[2]) != f"{course}/{lesson}/{step}":
        return redirect(lesson_url(its_lesson, found[2]))
    return _lesson_page(*found)


def _coming_tasks() -> list[agenda.Task]:
    learner_id = session.visitor().learner_id
    if learner_id is None or session.visitor().username is None:
        return []
    return agenda.coming(services().database, services().catalog, learner_id)


def _progress(courses: list[Course]) -> Progress:
    return overview.in_courses(services().database, services().catalog, session.visitor(), courses)


def _lesson_page(course: Course, lesson: Lesson, step: Step | None) -> ResponseReturnValue:
    if refusal := lookup.refusal_at(lesson):
        needs_sign_in = isinstance(refusal, SignInNeededError)
        return render_template(
            "locked.html", course=course, lesson=lesson, refusal=refusal, needs_sign_in=needs_sign_in
        )
    progress = overview.in_lesson(lookup.policy_at(lesson))
    if lesson.spec.layout == "steps" and step is None:
        return redirect(lesson_url(lesson, progress.next_step(lesson)))
    shown = [step] if lesson.spec.layout == "steps" and step else list(lesson.steps.values())
    visits = lookup.visits_to(course, lesson, shown)
    views = [_StepView(visit, progress.of_step(lesson, visit.step)) for visit in visits]
    return render_template(
        f"lesson_{lesson.spec.layout}.html", course=course, lesson=lesson, progress=progress, views=views
    )


@dataclass(frozen=True)
class _StepView:
    """All that a template may show of a step."""

    visit: Visit
    standing: Standing

    @property
    def has_editor(self) -> bool:
        return isinstance(self.visit.step, EditableStep)

    @property
    def shown(self) -> dict[str, Any]:
        return self.visit.step.shown(self.visit.shuffle)

    @property
    def text_around_figure(self) -> tuple[str, str]:
        """Unless the author places it, the figure comes between the text and the task."""
        above, *below = _FIGURE_PLACE.split(self.visit.step.text, maxsplit=1)
        return above, "".join(below)

    @property
    def data_files(self) -> list[previews.Preview]:
        names = (*self.visit.lesson.spec.files, *getattr(self.visit.step, "files", ()))
        return previews.of(self.visit.lesson.folder, names) if self.has_editor else []

    @property
    def state(self) -> dict[str, Any]:
        """What the page's script starts from."""
        visit, step = self.visit, self.visit.step
        api, *former_apis = (_api_address(*key.split("/")) for key in visit.keys)
        attempts_left = visit.attempts_left(self.standing)
        state = {
            "api": api,
            "former_apis": former_apis,
            "kind": step.kind,
            "points": step.points,
            "best_score": self.standing.best_score,
            "has_passed": self.standing.passed,
            "attempts_left": attempts_left,
        }
        if isinstance(step, EditableStep):
            draft, continued = visit.draft(), step.continued(visit.lesson.steps)
            state.update(self.shown, code=draft.code, revision=draft.revision, starter=visit.starting_code)
            state["continues"] = continued and continued.id
        # A quiz opens with this answer, and "Check all" spends no limited attempt on it.
        if self.standing.attempts and (step.is_quiz or attempts_left is not None) and (last := visit.last_check()):
            state["last_check"] = {"answer": last.answer, "score": last.score}
        return state


@functools.lru_cache(maxsize=4096)
def _api_address(course: str, lesson: str, step: str) -> str:
    return url_for("api.check", course=course, lesson=lesson, step=step).removesuffix("/check")
