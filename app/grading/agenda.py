"""A student's own assignments."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select

from app.catalog.catalog import Catalog
from app.classes import service
from app.classes.models import Class
from app.grading import grades, sittings
from app.grading.grades import Grade
from app.grading.models import Assignment, Sitting
from app.grading.plans import GradingPlan
from app.grading.timing import Timing
from app.storage.database import Database

_MOST_COMING = 5
_TIMES = (
    select(Assignment.id, Assignment.opens_at, Assignment.due_at, Sitting.due_at)
    .join_from(Sitting, Assignment)
    .where(Sitting.learner_id == bindparam("learner"), Assignment.class_id.in_(bindparam("classes", expanding=True)))
)


@dataclass(frozen=True)
class Task:
    class_: Class
    grade: Grade


def in_class(database: Database, catalog: Catalog, class_: Class, learner_id: int) -> list[Task]:
    assigned = sittings.current_plans(database, catalog, Assignment.class_id == class_.id)
    return _tasks(database, [class_], assigned, learner_id)


def coming(database: Database, catalog: Catalog, learner_id: int) -> list[Task]:
    """The learner's next few assignments that are open and not yet due."""
    with database.read() as connection:
        classes = [class_ for class_ in service.taken_by(connection, learner_id) if not class_.archived]
        if not classes:
            return []
        rows = connection.execute(_TIMES, {"learner": learner_id, "classes": [class_.id for class_ in classes]}).all()
    timings = {id: Timing(opens_at, due_at).extended_to(own_due_at) for id, opens_at, due_at, own_due_at in rows}
    running = sorted((timing.due_at, id) for id, timing in timings.items() if timing.is_running)
    if not running:
        return []
    assigned = sittings.current_plans(database, catalog, Assignment.id.in_([id for _, id in running[:_MOST_COMING]]))
    return _tasks(database, classes, assigned, learner_id)


def _tasks(database: Database, classes: list[Class], assigned: list[GradingPlan], learner_id: int) -> list[Task]:
    by_id = {class_.id: class_ for class_ in classes}
    with database.read() as connection:
        row = grades.compute(connection, assigned, [learner_id]).row(learner_id)
    return [Task(by_id[grade.plan.class_id], grade) for grade in sorted(row, key=lambda grade: grade.timing.due_at)]
