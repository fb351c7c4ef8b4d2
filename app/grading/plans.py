"""Assignments as they are read: their steps and points as they were fixed, joined to the lessons as they are now."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes.models import Class
from app.grading.models import Assignment
from app.grading.timing import Timing
from app.kinds.base import Step

_PLANS = select(Assignment, Class.archived).join(Class).order_by(Assignment.due_at, Assignment.id)


@dataclass(frozen=True)
class CountedStep:
    """A step that counts towards the grade."""

    title: str
    points: float
    keys: tuple[str, ...]
    """Every key under which submissions to it may be stored, starting with the one that it was assigned under."""
    step: Step | None
    """As it is now, if it is still in the lesson."""

    def as_stored(self) -> dict[str, Any]:
        return {"keys": list(self.keys), "title": self.title, "points": self.points}


@dataclass(frozen=True)
class GradingPlan:
    """An assignment, joined to the lessons as they are now."""

    id: int
    class_id: int
    title: str
    timing: Timing
    steps: tuple[CountedStep, ...]
    lesson: Lesson | None
    exclusive: bool = False
    archived: bool = False
    is_behind: bool = False
    """The lesson has changed in a way that makes more of the students' stored work count."""

    @cached_property
    def points(self) -> float:
        return sum(counted.points for counted in self.steps)

    @property
    def all_keys(self) -> set[str]:
        """Also those of the lesson's steps that give no points."""
        return {key for counted in self.steps for key in counted.keys} | {
            *(self.lesson.all_keys if self.lesson else ())
        }

    @property
    def counts_practice(self) -> bool:
        """Whether work that was done outside the sitting counts."""
        return self.lesson is not None and not self.lesson.spec.graded and not self.archived

    @property
    def is_guarded(self) -> bool:
        return self.exclusive and self.lesson is not None and self.lesson.spec.graded

    @property
    def limits_attempts(self) -> bool:
        return any(self.lesson and one.step and self.lesson.attempt_limit(one.step) for one in self.steps)

    @property
    def lesson_has_changed(self) -> bool:
        """Whether it now has other steps or points than were fixed."""
        fixed = {(counted.step.id if counted.step else "", counted.points) for counted in self.steps}
        return self.lesson is not None and fixed != {(step.id, points) for step, points in _weights(self.lesson)}


def where(connection: Connection, catalog: Catalog, *which: ColumnElement[bool]) -> list[GradingPlan]:
    """By due time."""
    return [_plan(row, catalog) for row in connection.execute(_PLANS.where(*which))]


def of_class(connection: Connection, catalog: Catalog, class_id: int) -> list[GradingPlan]:
    return where(connection, catalog, Assignment.class_id == class_id)


def unassigned(lesson: Lesson) -> GradingPlan:
    """The lesson with its present steps and points, in no class and with no due time."""
    steps = tuple(
        CountedStep(step.title or step.id, points, tuple(lesson.keys(step)), step) for step, points in _weights(lesson)
    )
    return GradingPlan(0, 0, lesson.title, Timing(None, datetime(9000, 1, 1)), steps, lesson)


def lessons_with_former_keys(catalog: Catalog) -> Iterator[Lesson]:
    """The lessons that say, with `was`, where their steps have come from."""
    for course in catalog.courses():
        yield from (course.lessons[id] for id in sorted(course.lessons_with_former_keys))


def _weights(lesson: Lesson) -> Iterator[tuple[Step, float]]:
    """In a lesson without points, such as a reading, every step gives one."""
    return ((step, step.points or 1) for step in lesson.steps.values() if step.points or not lesson.points)


def _counted(fixed: dict[str, Any], lesson: Lesson | None, elsewhere: Iterable[Lesson]) -> CountedStep:
    keys = fixed["keys"]
    for home in itertools.chain([lesson] if lesson else [], elsewhere):
        for step in home.steps.values():
            if keys[0] in (its_keys := home.keys(step)):
                all_keys = tuple(dict.fromkeys([*keys, *its_keys]))
                return CountedStep(fixed["title"], fixed["points"], all_keys, step if home is lesson else None)
    return CountedStep(fixed["title"], fixed["points"], tuple(keys), None)


def _plan(row: Any, catalog: Catalog) -> GradingPlan:
    found = catalog.lesson(*row.lesson.split("/"))
    renamed = (lesson for lesson in lessons_with_former_keys(catalog) if row.lesson in lesson.names)
    lesson = found[1] if found else next(renamed, None)
    steps = tuple(_counted(fixed, lesson, lessons_with_former_keys(catalog)) for fixed in row.steps)
    if row.keys_are_final:
        steps = tuple(replace(one, keys=tuple(fixed["keys"])) for one, fixed in zip(steps, row.steps, strict=True))
    has_new_keys = any(len(counted.keys) > len(fixed["keys"]) for counted, fixed in zip(steps, row.steps, strict=True))
    lacks_practice = lesson is not None and not (lesson.spec.graded or row.has_practice or row.archived)
    timing = Timing(row.opens_at, row.due_at)
    is_behind = has_new_keys or lacks_practice
    return GradingPlan(row.id, row.class_id, row.title, timing, steps, lesson, row.exclusive, row.archived, is_behind)
