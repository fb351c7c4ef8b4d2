"""From the ids in an address to a class, an assignment or a student, for the teacher of that class alone."""

from app.classes import members, service
from app.classes.members import Student
from app.classes.models import Class
from app.grading import sittings
from app.grading.models import Assignment
from app.grading.plans import GradingPlan
from app.text.messages import gettext
from app.text.refusals import NotFoundError
from app.web import session
from app.web.services import services


def not_found() -> NotFoundError:
    return NotFoundError(gettext("There is nothing of yours at this address."))


def taught_class(class_id: int) -> Class:
    """The one check that the visitor teaches the class. Each of the other look-ups rests on it."""
    visitor = session.require_account()
    with services().database.read() as connection:
        class_ = service.find(connection, class_id)
    if class_ is None or not service.may_teach(visitor, class_):
        raise not_found()
    return class_


def assignment(class_id: int, assignment_id: int) -> tuple[Class, GradingPlan]:
    class_ = taught_class(class_id)
    which = Assignment.id == assignment_id, Assignment.class_id == class_.id
    if not (found := sittings.current_plans(services().database, services().catalog, *which)):
        raise not_found()
    return class_, found[0]


def assignments(class_: Class) -> list[GradingPlan]:
    return sittings.current_plans(services().database, services().catalog, Assignment.class_id == class_.id)


def student(class_: Class, learner_id: int) -> Student:
    with services().database.read() as connection:
        if not (found := members.find(connection, class_.id, learner_id)):
            raise not_found()
    return found
