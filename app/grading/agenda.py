"""A student's own assignments."""

from dataclasses import dataclass

from sqlalchemy import Connection, or_, select

from app.catalog.catalog import Catalog
from app.classes import assignments, clock, grades, service
from app.classes.assignments import Plan
from app.classes.grades import Grade
from app.classes.models import Assignment, Class, Extension
from app.classes.terms import Deadline
from app.database import now

_MOST_COMING = 5


@dataclass(frozen=True)
class Task:
    class_: Class
    grade: Grade

    @property
    def deadline(self) -> Deadline:
        return Deadline(self.class_.id, self.class_.time_zone, self.grade.plan.timing.opens_at, self.grade.due_at)


def in_class(connection: Connection, catalog: Catalog, class_: Class, learner_id: int) -> list[Task]:
    return _tasks(connection, [class_], assignments.of_class(connection, catalog, class_.id), learner_id)


def coming(connection: Connection, catalog: Catalog, learner_id: int) -> list[Task]:
    """The next few that are open, and not yet due."""
    classes = [class_ for class_ in service.taken_by(connection, learner_id) if not class_.archived]
    if not classes:
        return []
    earliest = now() - clock.GRACE
    extended = select(Extension.assignment_id).where(Extension.learner_id == learner_id, Extension.due_at > earliest)
    plans = assignments.plans(
        connection,
        catalog,
        Assignment.class_id.in_([class_.id for class_ in classes]),
        or_(Assignment.opens_at.is_(None), Assignment.opens_at <= now()),
        or_(Assignment.due_at > earliest, Assignment.id.in_(extended)),
        most=_MOST_COMING,
    )
    return _tasks(connection, classes, plans, learner_id) if plans else []


def _tasks(connection: Connection, classes: list[Class], plans: list[Plan], learner_id: int) -> list[Task]:
    by_id = {class_.id: class_ for class_ in classes}
    row = grades.compute(connection, plans, [learner_id]).row(learner_id)
    return [Task(by_id[grade.plan.class_id], grade) for grade in sorted(row, key=lambda grade: grade.due_at)]
