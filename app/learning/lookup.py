"""From the names in an address to a lesson or a visit, for those who may enter."""

from flask import g

from app.accounts import session
from app.catalog.models import Course, Lesson
from app.errors import RefusalError
from app.grading.errors import NotAllowedError
from app.grading.terms import Terms
from app.kinds.base import Step
from app.learning.visit import Visit
from app.services import services


def find_lesson(course_id: str, lesson_id: str) -> tuple[Course, Lesson]:
    session.require_entry()
    found = services().catalog.lesson(course_id, lesson_id)
    if found is None:
        raise RefusalError(404, "There is no such lesson.")
    return found


def terms_at(lesson: Lesson) -> Terms:
    """Asked of the database once in a request, if at all."""
    known: dict[str, Terms] = g.setdefault("terms", {})
    if lesson.name not in known:
        known[lesson.name] = Terms(services().database, services().catalog, session.visitor(), lesson)
    return known[lesson.name]


def refusal_at(lesson: Lesson) -> NotAllowedError | None:
    """Why the visitor may not enter."""
    return None if services().preview else terms_at(lesson).refusal()


def open_lesson(course_id: str, lesson_id: str) -> tuple[Course, Lesson]:
    course, lesson = find_lesson(course_id, lesson_id)
    if refusal := refusal_at(lesson):
        raise refusal
    return course, lesson


def visit_to(course: Course, lesson: Lesson, step: Step) -> Visit:
    return Visit(services(), session.visitor(), course, lesson, step, terms_at(lesson))


def visit(course_id: str, lesson_id: str, step_id: str) -> Visit:
    course, lesson = open_lesson(course_id, lesson_id)
    if step_id not in lesson.steps:
        raise RefusalError(404, "This lesson has no such step.")
    return visit_to(course, lesson, lesson.steps[step_id])
