"""From the names in an address to a lesson or a visit, for those who may enter."""

from collections.abc import Sequence

from flask import g, request

from app.catalog import renames
from app.catalog.models import Course, Lesson
from app.grading.policy import LessonPolicy
from app.kinds.base import Step
from app.learning.saved_work import SavedWork
from app.learning.visit import Visit
from app.text.messages import gettext
from app.text.refusals import NotAllowedError, NotFoundError
from app.web import session
from app.web.services import services


def find_lesson(course_id: str, lesson_id: str) -> tuple[Course, Lesson]:
    """A lesson's former name finds it too."""
    session.require_entry()
    catalog = services().catalog
    if found := catalog.lesson(course_id, lesson_id) or renames.successor(catalog, course_id, lesson_id):
        return found[0], found[1]
    catalog.require_settled(course_id, lesson_id)
    raise NotFoundError(gettext("There is no such lesson."))


def find_step(course_id: str, lesson_id: str, step_id: str) -> tuple[Course, Lesson, Step] | None:
    """A step's former address finds it too, so that a page that was open during a rename goes on working."""
    session.require_entry()
    if (found := services().catalog.lesson(course_id, lesson_id)) and step_id in found[1].steps:
        return *found, found[1].steps[step_id]
    return renames.successor(services().catalog, course_id, lesson_id, step_id)


def policy_at(lesson: Lesson) -> LessonPolicy:
    """Asked of the database once in a request, if at all."""
    known: dict[str, LessonPolicy] = g.setdefault("policy", {})
    if lesson.name not in known:
        known[lesson.name] = LessonPolicy(services().database, services().catalog, session.visitor(), lesson)
    return known[lesson.name]


def refusal_at(lesson: Lesson) -> NotAllowedError | None:
    """Why the visitor may not enter."""
    return None if services().preview else policy_at(lesson).refusal()


def open_lesson(course_id: str, lesson_id: str) -> tuple[Course, Lesson]:
    course, lesson = find_lesson(course_id, lesson_id)
    _require_open(lesson)
    return course, lesson


def visits_to(course: Course, lesson: Lesson, steps: Sequence[Step]) -> list[Visit]:
    policy, visitor, address = policy_at(lesson), session.visitor(), request.remote_addr or ""
    saved = SavedWork(policy, steps)
    return [Visit(services(), visitor, course, lesson, step, policy, saved, address) for step in steps]


def visit(course: str, lesson: str, step: str) -> Visit:
    if found := find_step(course, lesson, step):
        _require_open(found[1])
        return visits_to(found[0], found[1], [found[2]])[0]
    its_course, its_lesson = open_lesson(course, lesson)  # a closed lesson does not tell which steps it has
    if its_lesson.name == f"{course}/{lesson}" and step in its_lesson.steps:  # its file has come back this moment
        return visits_to(its_course, its_lesson, [its_lesson.steps[step]])[0]
    raise NotFoundError(gettext("This lesson has no such step. Its author may have removed it."))


def _require_open(lesson: Lesson) -> None:
    if refusal := refusal_at(lesson):
        raise refusal
