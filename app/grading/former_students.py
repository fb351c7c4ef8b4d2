"""A deleted account leaves its name and its grades with each of its classes, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, select

from app.catalog.catalog import Catalog
from app.classes.models import IS_IN, Member
from app.classes.texts import is_found, plain
from app.grading import grades, plans, sittings
from app.grading.models import FormerStudent, KeptGrade


@dataclass(frozen=True)
class Record:
    id: int
    name: str
    points: dict[int, float] = field(default_factory=dict)
    """Their points in each assignment that they had begun, by its id."""

    def matches(self, search: str) -> bool:
        return is_found(search, self.name)


def keep_grades(connection: Connection, catalog: Catalog, learner_id: int) -> None:
    """Call it in the transaction that deletes the account, with the account locked."""
    seats = select(Member.class_id, Member.name).where(Member.learner_id == learner_id, IS_IN)
    for class_id, name in connection.execute(seats).all():
        assigned = plans.of_class(connection, catalog, class_id)
        sittings.bring_up_to_date(connection, [plan for plan in assigned if plan.is_behind], [learner_id])
        added = connection.execute(insert(FormerStudent).values(class_id=class_id, name=name)).inserted_primary_key
        assert added
        row = grades.compute(connection, assigned, [learner_id]).row(learner_id)
        if kept := [{"assignment_id": grade.plan.id, "points": grade.points} for grade in row if not grade.is_blank]:
            connection.execute(insert(KeptGrade).values(former_student_id=added[0]), kept)


def of_class(connection: Connection, class_id: int) -> list[Record]:
    """The class's former students, in the order of their names."""
    records: dict[int, Record] = {}
    query = select(FormerStudent.id, FormerStudent.name, KeptGrade.assignment_id, KeptGrade.points)
    query = query.outerjoin_from(FormerStudent, KeptGrade).where(FormerStudent.class_id == class_id)
    for id, name, assignment_id, points in connection.execute(query):
        record = records.setdefault(id, Record(id, name))
        if assignment_id is not None:
            record.points[assignment_id] = points
    return sorted(records.values(), key=lambda record: (plain(record.name), record.id))


def erase(connection: Connection, class_id: int, ids: Sequence[int]) -> None:
    connection.execute(delete(FormerStudent).where(FormerStudent.class_id == class_id, FormerStudent.id.in_(ids)))
