"""What assignments mean for one visitor at one lesson: whether it opens, when it is due, whether solutions wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import and_, bindparam, select

from app.accounts.visitors import Visitor
from app.catalog.models import Lesson
from app.classes import clock
from app.classes.models import Assignment, Class, Extension, Member
from app.database import Database, now

_LIVE = (
    select(Assignment.class_id)
    .join_from(Assignment, Class)
    .where(Assignment.lesson.in_(bindparam("names", expanding=True)), Class.archived.is_(False))
)
_EXCLUSIVE = _LIVE.where(Assignment.exclusive).limit(1)
_OWN = (
    _LIVE.add_columns(Class.time_zone, Assignment.opens_at, Assignment.due_at, Member.state)
    .add_columns(Extension.due_at.label("extended_to"), Extension.extra_attempts)
    .join(Member, and_(Member.class_id == Class.id, Member.learner_id == bindparam("learner")))
    .outerjoin(Extension, and_(Extension.assignment_id == Assignment.id, Extension.learner_id == Member.learner_id))
)


@dataclass(frozen=True)
class Deadline:
    class_id: int
    time_zone: str
    opens_at: datetime | None
    due_at: datetime
    """With the learner's extension."""

    @property
    def has_opened(self) -> bool:
        return self.opens_at is None or self.opens_at <= now()

    @property
    def has_passed(self) -> bool:
        return now() >= clock.cutoff(self.due_at)


@dataclass
class Terms:
    database: Database
    visitor: Visitor
    lesson: Lesson
    _rows: Sequence[Any] | None = None

    @property
    def deadline(self) -> Deadline | None:
        """The next one or, once all have passed, the last."""
        coming = (deadline for deadline in self._deadlines if not deadline.has_passed)
        return next(coming, self._deadlines[-1] if self._deadlines else None)

    def is_late(self, arrived_at: datetime) -> bool:
        return bool(self._deadlines) and arrived_at >= clock.cutoff(self._deadlines[-1].due_at)

    @property
    def solutions_wait(self) -> bool:
        return self.lesson.spec.graded and not all(deadline.has_passed for deadline in self._deadlines)

    @property
    def extra_attempts(self) -> int:
        return sum(row.extra_attempts or 0 for row in self._own if row.state == "in")

    @property
    def as_teacher(self) -> bool:
        """A teacher who takes the lesson in somebody's class is a student in it."""
        return self.visitor.teaches and all(row.state == "removed" for row in self._own)

    @property
    def why_closed(self) -> str | None:
        """For a graded lesson."""
        if any(deadline.has_opened for deadline in self._deadlines) or self.as_teacher:
            return None
        with self.database.read() as connection:
            if not connection.execute(_EXCLUSIVE, {"names": self.lesson.names}).first():
                return None
        if openings := [(deadline.opens_at, deadline.time_zone) for deadline in self._deadlines if deadline.opens_at]:
            return f"This lesson opens on {clock.shown(*min(openings))}."
        if any(row.state == "waiting" for row in self._own):
            return "This lesson opens once your teacher has admitted you to the class."
        return "This lesson is an assignment, and opens only to its classes. If you are in one, use its link to join."

    @property
    def _deadlines(self) -> list[Deadline]:
        deadlines = (
            Deadline(row.class_id, row.time_zone, row.opens_at, max(row.due_at, row.extended_to or row.due_at))
            for row in self._own
            if row.state == "in"
        )
        return sorted(deadlines, key=lambda deadline: deadline.due_at)

    @property
    def _own(self) -> Sequence[Any]:
        # Not a cached_property: on Python 3.11, all instances would wait for each other's query.
        if self._rows is None and self.visitor.username is not None:
            with self.database.read() as connection:
                whose = {"names": self.lesson.names, "learner": self.visitor.learner_id}
                self._rows = connection.execute(_OWN, whose).all()
        return self._rows or []
