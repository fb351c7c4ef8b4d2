"""Assignments, with their steps and points as they were fixed, and the extensions and overrides of single students."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes.models import Assignment, Extension, Override
from app.classes.texts import checked_text
from app.database import now
from app.errors import RefusalError
from app.kinds.base import Step

_LONGEST_REASON = 1000
_MOST_EXTRA_ATTEMPTS = 100


@dataclass(frozen=True)
class Timing:
    opens_at: datetime | None
    due_at: datetime
    exclusive: bool

    def __post_init__(self) -> None:
        if self.opens_at and self.opens_at > self.due_at:
            raise RefusalError(400, "The due time comes before the opening time.")


@dataclass(frozen=True)
class Counted:
    """A step that counts towards the grade."""

    title: str
    points: float
    keys: tuple[str, ...]
    """Every key under which attempts at it may be stored."""
    step: Step | None
    """As it is now, if it is still in the lesson."""


@dataclass(frozen=True)
class Plan:
    """An assignment, joined to the lessons as they are now."""

    id: int
    class_id: int
    title: str
    timing: Timing
    steps: tuple[Counted, ...]
    lesson: Lesson | None

    @cached_property
    def points(self) -> float:
        return sum(counted.points for counted in self.steps)

    @property
    def keys(self) -> list[str]:
        return [key for counted in self.steps for key in counted.keys]

    @property
    def is_guarded(self) -> bool:
        return self.timing.exclusive and self.lesson is not None and self.lesson.spec.graded

    @property
    def limits_attempts(self) -> bool:
        return any(self.lesson and one.step and self.lesson.attempt_limit(one.step) for one in self.steps)

    @property
    def lesson_has_changed(self) -> bool:
        """Whether it now has other steps or points than were fixed."""
        fixed = {(counted.step.id if counted.step else "", counted.points) for counted in self.steps}
        return self.lesson is not None and fixed != {(step.id, points) for step, points in _weights(self.lesson)}


def plans(connection: Connection, catalog: Catalog, *which: ColumnElement[bool], most: int | None = None) -> list[Plan]:
    """By due time."""
    rows = connection.execute(select(Assignment).where(*which).order_by(Assignment.due_at, Assignment.id).limit(most))
    return [_plan(row, catalog) for row in rows]


def of_class(connection: Connection, catalog: Catalog, class_id: int) -> list[Plan]:
    return plans(connection, catalog, Assignment.class_id == class_id)


def unassigned(lesson: Lesson) -> Plan:
    """For scoring a lesson that has no due time."""
    steps = tuple(_counted(fixed, lesson) for fixed in _fixed_steps(lesson))
    return Plan(0, 0, lesson.title, Timing(None, datetime(9000, 1, 1), False), steps, lesson)


def assign(connection: Connection, catalog: Catalog, class_id: int, lessons: Iterable[Lesson], timing: Timing) -> None:
    taken = assigned_lessons(connection, catalog, class_id)
    for lesson in lessons:
        if lesson.name in taken:
            raise RefusalError(409, f'"{lesson.title}" is assigned to this class already. Change its times instead.')
        connection.execute(insert(Assignment).values(class_id=class_id, **_fixed(lesson), **asdict(timing)))


def assigned_lessons(connection: Connection, catalog: Catalog, class_id: int) -> set[str]:
    return {plan.lesson.name for plan in of_class(connection, catalog, class_id) if plan.lesson}


def change(connection: Connection, plan: Plan, timing: Timing, *, fix_anew: bool) -> None:
    values = asdict(timing) | (_fixed(plan.lesson) if fix_anew and plan.lesson else {})
    connection.execute(update(Assignment).where(Assignment.id == plan.id).values(values))


def remove(connection: Connection, plan: Plan) -> None:
    connection.execute(delete(Assignment).where(Assignment.id == plan.id))


def extend(connection: Connection, plan: Plan, learner_id: int, due_at: datetime, extra_attempts: int) -> None:
    if due_at < plan.timing.due_at or (due_at == plan.timing.due_at and not extra_attempts):
        raise RefusalError(400, "An extension has to end after the class's due time.")
    if not 0 <= extra_attempts <= _MOST_EXTRA_ATTEMPTS:
        raise RefusalError(400, f"Give between 0 and {_MOST_EXTRA_ATTEMPTS} extra attempts.")
    end_extension(connection, plan, learner_id)
    values = {"due_at": due_at if due_at > plan.timing.due_at else None, "extra_attempts": extra_attempts}
    connection.execute(insert(Extension).values(assignment_id=plan.id, learner_id=learner_id, **values))


def end_extension(connection: Connection, plan: Plan, learner_id: int) -> None:
    connection.execute(delete(Extension).where(Extension.assignment_id == plan.id, Extension.learner_id == learner_id))


def override(connection: Connection, plan: Plan, learner_id: int, points: float | None, reason: str, by: str) -> None:
    """None gives the earned points back."""
    if points is not None and not (math.isfinite(points) and 0 <= points <= plan.points):
        raise RefusalError(400, f"The points have to lie between 0 and {plan.points:g}.")
    reason = checked_text(reason, "The reason", longest=_LONGEST_REASON)
    values = {"points": points, "reason": reason, "by": by, "at": now()}
    connection.execute(insert(Override).values(assignment_id=plan.id, learner_id=learner_id, **values))


def _weights(lesson: Lesson) -> Iterator[tuple[Step, float]]:
    """In a lesson without points, such as a reading, every step gives one."""
    return ((step, step.points or 1) for step in lesson.steps.values() if step.points or not lesson.points)


def _fixed_steps(lesson: Lesson) -> list[dict[str, Any]]:
    return [
        {"keys": lesson.keys(step), "title": step.title or step.id, "points": points}
        for step, points in _weights(lesson)
    ]


def _fixed(lesson: Lesson) -> dict[str, Any]:
    return {"lesson": lesson.name, "title": lesson.title, "steps": _fixed_steps(lesson)}


def _heirs(catalog: Catalog) -> Iterator[Lesson]:
    """The lessons that say, with `was`, where their steps have come from."""
    for course in catalog.courses():
        yield from (course.lessons[id] for id in sorted(course.lessons_with_former_keys))


def _counted(fixed: dict[str, Any], lesson: Lesson | None, elsewhere: Iterable[Lesson] = ()) -> Counted:
    keys = fixed["keys"]
    for home in itertools.chain([lesson] if lesson else [], elsewhere):
        for step in home.steps.values():
            if keys[0] in (its_keys := home.keys(step)):
                all_keys = tuple(dict.fromkeys([*its_keys, *keys]))
                return Counted(fixed["title"], fixed["points"], all_keys, step if home is lesson else None)
    return Counted(fixed["title"], fixed["points"], tuple(keys), None)


def _plan(row: Any, catalog: Catalog) -> Plan:
    found = catalog.lesson(*row.lesson.split("/"))
    lesson = found[1] if found else next((heir for heir in _heirs(catalog) if row.lesson in heir.names), None)
    steps = tuple(_counted(fixed, lesson, _heirs(catalog)) for fixed in row.steps)
    return Plan(row.id, row.class_id, row.title, Timing(row.opens_at, row.due_at, row.exclusive), steps, lesson)
