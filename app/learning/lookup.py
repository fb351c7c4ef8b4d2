"""From the names in an address to a lesson or a visit, for those who may enter."""

from flask import g

from app.catalog.models import Course, Lesson
from app.grading.policy import LessonPolicy
from app.kinds.base import Step
from app.learning.visit import Visit
from app.text.messages import gettext
from app.text.refusals import NotAllowedError, NotFoundError
from app.web import session
from app.web.services import services


def find_lesson(course_id: str, lesson_id: str) -> tuple[Course, Lesson]:
    session.require_entry()
    found = services().catalog.lesson(course_id, lesson_id)
    if found is None:
        raise NotFoundError(gettext("There is no such lesson."))
    return found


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
    if refusal := refusal_at(lesson):
        raise refusal
    return course, lesson


def visit_to(course: Course, lesson: Lesson, step: Step) -> Visit:
    return Visit(services(), session.visitor(), course, lesson, step, policy_at(lesson))


def visit(course: str, lesson: str, step: str) -> Visit:
    its_course, its_lesson = open_lesson(course, lesson)
    if step not in its_lesson.steps:
        raise NotFoundError(gettext("This lesson has no such step."))
    return visit_to(its_course, its_lesson, its_lesson.steps[step])
