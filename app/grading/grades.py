"""Grades, derived from marks each time, in four queries however many students and assignments there are."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, func, select

from app.checking.verdict import passes
from app.grading.models import Entry, Override, Sitting, SittingReveal
from app.grading.plans import GradingPlan
from app.grading.timing import Timing
from app.progress.reveals import SOLUTION

Learners = Sequence[int] | Select[int]
Scores = Select[*tuple[Any, ...]]
"""Rows of a sitting, a step's key, a score, when that score first arrived, and how many submissions have it."""

_SCORES: Scores = select(Entry.sitting_id, Entry.step, Entry.score, func.min(Entry.arrived_at), func.count()).group_by(
    Entry.sitting_id, Entry.step, Entry.score
)


@dataclass(slots=True)
class Grade:
    """The grade of one student in one assignment."""

    plan: GradingPlan
    timing: Timing
    """The assignment's times, with the student's extension."""
    extra_attempts: int = 0
    in_time: dict[int, float] = field(default_factory=dict)
    """By the step's place in the plan, the best score that arrived in time."""
    ever: dict[int, float] = field(default_factory=dict)
    """The same, with late work."""
    passed_at: dict[int, datetime] = field(default_factory=dict)
    override: float | None = None
    reason: str = ""
    attempts: int = 0
    hints: int = 0
    solutions: int = 0
    """How many solutions were opened before their step was passed."""

    def count(self, place: int, score: float, first: datetime, attempts: int) -> None:
        """The rule by which marks become a grade: at each step, the best score that arrived in time."""
        self.attempts += attempts
        if score > self.in_time.get(place, 0) and not self.timing.is_late(first):
            self.in_time[place] = score
        if score > self.ever.get(place, 0):
            self.ever[place] = score
        if passes(score) and first < self.passed_at.get(place, datetime.max):
            self.passed_at[place] = first

    @property
    def earned(self) -> float:
        return self._total(self.in_time)

    @property
    def points(self) -> float:
        return self.earned if self.override is None else self.override

    @property
    def with_late_work(self) -> float | None:
        """What they would have earned, if that is more."""
        return self._total(self.ever) if self.ever != self.in_time else None

    @property
    def extended(self) -> bool:
        return self.timing.due_at != self.plan.timing.due_at or self.extra_attempts > 0

    @property
    def is_blank(self) -> bool:
        return not self.attempts and self.override is None

    def _total(self, scores: dict[int, float]) -> float:
        steps = self.plan.steps
        return round(math.fsum([steps[place].points * score for place, score in scores.items()]), 2)


class Grades:
    def __init__(self, plans: Sequence[GradingPlan]) -> None:
        self.plans = plans
        self._by_id = {plan.id: plan for plan in plans}
        self._grades: dict[tuple[int, int], Grade] = {}

    def of(self, learner_id: int, plan_id: int) -> Grade:
        if (grade := self._grades.get((learner_id, plan_id))) is None:
            plan = self._by_id[plan_id]
            grade = self._grades[learner_id, plan_id] = Grade(plan, plan.timing)
        return grade

    def row(self, learner_id: int) -> list[Grade]:
        return [self.of(learner_id, plan.id) for plan in self.plans]


def compute(connection: Connection, plans: Sequence[GradingPlan], who: Learners, scores: Scores = _SCORES) -> Grades:
    """The learners' grades in these plans. A regrade passes other `scores`, to see what the grades would be."""
    grades, ids = Grades(plans), [plan.id for plan in plans]
    places = {plan.id: places_in(plan) for plan in plans}
    theirs = Sitting.assignment_id.in_(ids), Sitting.learner_id.in_(who)
    sitting_ids = select(Sitting.id).where(*theirs)

    by_sitting: dict[int, tuple[Grade, dict[str, list[int]]]] = {}
    extensions = sitting_ids.add_columns(
        Sitting.learner_id, Sitting.assignment_id, Sitting.due_at, Sitting.extra_attempts
    )
    for sitting_id, learner, plan_id, due_at, extra_attempts in connection.execute(extensions).all():
        grade = grades.of(learner, plan_id)
        grade.timing, grade.extra_attempts = grade.timing.extended_to(due_at), extra_attempts
        by_sitting[sitting_id] = grade, places[plan_id]

    overrides = select(Override.learner_id, Override.assignment_id, Override.points, Override.reason)
    for learner, plan_id, points, reason in connection.execute(
        overrides.where(Override.assignment_id.in_(ids), Override.learner_id.in_(who)).order_by(Override.id)
    ):
        grade = grades.of(learner, plan_id)
        grade.override, grade.reason = points, reason

    # A sitting that was opened after the first query is not in `by_sitting`, and is left for the next time.
    for sitting_id, key, score, first, count in _rows(connection, scores.where(Entry.sitting_id.in_(sitting_ids))):
        if sitting_id in by_sitting:
            grade, places_by_key = by_sitting[sitting_id]
            for place in places_by_key[key]:
                grade.count(place, score, first, count)

    reveals = select(SittingReveal).where(SittingReveal.sitting_id.in_(sitting_ids))
    for sitting_id, key, what, at in _rows(connection, reveals):
        if sitting_id in by_sitting:
            grade, places_by_key = by_sitting[sitting_id]
            for place in places_by_key[key]:
                if what != SOLUTION:
                    grade.hints += 1
                elif at < grade.passed_at.get(place, datetime.max):
                    grade.solutions += 1
    return grades


def places_in(plan: GradingPlan) -> dict[str, list[int]]:
    """By a step's key, the places in the plan that it counts for. Any other key has none."""
    places = defaultdict(list)
    for place, counted in enumerate(plan.steps):
        for key in counted.keys:
            places[key].append(place)
    return places


def _rows(connection: Connection, query: Scores) -> Iterable[Any]:
    """Fetching in batches is much quicker than row by row, and takes little memory."""
    return itertools.chain.from_iterable(connection.execute(query).partitions(200))
