"""Assignments as they are read: their steps and points as they were fixed, joined to the lessons as they are now."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from app.catalog.catalog import Catalog
from app.catalog.models import Lesson
from app.classes.models import Class
from app.grading import following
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
    """Every key under which submissions to it may be stored, starting with the newest."""
    step: Step | None
    """The step as it is now, if it is still in the lesson."""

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
    graded: bool | None
    """As the lesson was when it was assigned. None if that is unknown, because the lesson is missing."""
    exclusive: bool = False
    archived: bool = False
    is_behind: bool = False
    """Whether steps have been renamed since their keys were stored, so that more of the students' work may count."""
    new_keys: frozenset[str] = frozenset()
    """The keys that those renames have added."""

    @cached_property
    def points(self) -> float:
        return round(math.fsum(counted.points for counted in self.steps), 2)

    @property
    def all_keys(self) -> set[str]:
        """The keys of the steps that count, and of the lesson's other steps."""
        return {key for counted in self.steps for key in counted.keys} | {
            *(self.lesson.all_keys if self.lesson else ())
        }

    def keys_of(self, step: Step) -> set[str]:
        """The keys of one of the lesson's steps, with the former ones that only the assignment still remembers."""
        remembered = (key for counted in self.steps if counted.step is step for key in counted.keys)
        return {*(self.lesson.keys(step) if self.lesson else ()), *remembered}

    @property
    def counts_practice(self) -> bool:
        """Whether work that was done outside the sitting counts."""
        return self.graded is False and not self.archived

    @property
    def is_guarded(self) -> bool:
        return self.exclusive and self.lesson is not None and self.lesson.spec.graded

    @property
    def limits_attempts(self) -> bool:
        return any(map(self.limits_attempts_at, self.steps))

    def limits_attempts_at(self, counted: CountedStep) -> bool:
        return bool(self.lesson and counted.step and self.lesson.attempt_limit(counted.step))

    @property
    def lesson_has_changed(self) -> bool:
        """Whether it now has other steps or points than were fixed, or has become graded or ceased to be."""
        if self.lesson is None:
            return False
        fixed = sorted((counted.step.id if counted.step else "", counted.points) for counted in self.steps)
        present = sorted((step.id, points) for step, points in _weights(self.lesson))
        return fixed != present or self.graded != self.lesson.spec.graded


def where(connection: Connection, catalog: Catalog, *which: ColumnElement[bool]) -> list[GradingPlan]:
    """The plans of the assignments that meet these conditions, in the order of their due times."""
    return [_plan(row, catalog) for row in connection.execute(_PLANS.where(*which))]


def of_class(connection: Connection, catalog: Catalog, class_id: int) -> list[GradingPlan]:
    return where(connection, catalog, Assignment.class_id == class_id)


def unassigned(lesson: Lesson) -> GradingPlan:
    """The lesson with its present steps and points, in no class and with no due time."""
    steps = tuple(
        CountedStep(step.title or step.id, points, tuple(lesson.keys(step)), step) for step, points in _weights(lesson)
    )
    return GradingPlan(0, 0, lesson.title, Timing(None, datetime(9000, 1, 1)), steps, lesson, lesson.spec.graded)


def _weights(lesson: Lesson) -> Iterator[tuple[Step, float]]:
    """In a lesson without points, such as a reading, every step gives one."""
    return ((step, step.points or 1) for step in lesson.steps.values() if step.points or not lesson.points)


def _plan(row: Any, catalog: Catalog) -> GradingPlan:
    lesson, stored_keys = following.lesson_of(catalog, row), [fixed["keys"] for fixed in row.steps]
    steps = tuple(
        CountedStep(fixed["title"], fixed["points"], tuple(fixed["keys"] if row.keys_are_final else keys), step)
        for fixed, (keys, step) in zip(row.steps, following.steps_of(catalog, lesson, stored_keys), strict=True)
    )
    return GradingPlan(
        row.id,
        row.class_id,
        row.title,
        Timing(row.opens_at, row.due_at),
        steps,
        lesson,
        graded=lesson.spec.graded if lesson and row.graded is None else row.graded,
        exclusive=row.exclusive,
        archived=row.archived,
        is_behind=[list(counted.keys) for counted in steps] != stored_keys,
        new_keys=frozenset(key for counted in steps for key in counted.keys).difference(*stored_keys),
    )
