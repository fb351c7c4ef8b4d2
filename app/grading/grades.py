"""Grades, derived from attempts each time, in four queries however many students and assignments there are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, Select, func, select

from app.classes import clock
from app.classes.assignments import Plan
from app.classes.models import Extension, Override
from app.progress.attempts import SOLUTION
from app.progress.models import Attempt, Reveal

Learners = Sequence[int] | Select[int]
Scores = Select[int, str, float, datetime, int]


@dataclass(slots=True)
class Grade:
    """Of one student in one assignment."""

    plan: Plan
    due_at: datetime
    """With their extension."""
    in_time: dict[int, float] = field(default_factory=dict)
    """By the step's place in the plan, the best score that arrived in time."""
    ever: dict[int, float] = field(default_factory=dict)
    override: float | None = None
    reason: str = ""
    extra_attempts: int = 0
    attempts: int = 0
    hints: int = 0
    solutions: int = 0
    """Those that were opened before the step was passed."""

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
        return self.due_at != self.plan.timing.due_at or self.extra_attempts > 0

    @property
    def is_blank(self) -> bool:
        return not self.attempts and self.override is None

    def _total(self, scores: dict[int, float]) -> float:
        return round(sum(self.plan.steps[place].points * score for place, score in scores.items()), 2)


class Grades:
    def __init__(self, plans: Sequence[Plan]) -> None:
        self.plans = plans
        self._by_id = {plan.id: plan for plan in plans}
        self._grades: dict[tuple[int, int], Grade] = {}

    def of(self, learner_id: int, plan_id: int) -> Grade:
        if (grade := self._grades.get((learner_id, plan_id))) is None:
            plan = self._by_id[plan_id]
            grade = self._grades[learner_id, plan_id] = Grade(plan, plan.timing.due_at)
        return grade

    def row(self, learner_id: int) -> list[Grade]:
        return [self.of(learner_id, plan.id) for plan in self.plans]

    def __iter__(self) -> Iterator[tuple[int, Grade]]:
        """Each grade that is not simply untouched, with its learner."""
        return ((learner_id, grade) for (learner_id, _), grade in self._grades.items())


# The first time that each score was reached decides whether it came in time. This walks one index, in order.
STORED_SCORES: Scores = select(
    Attempt.learner_id, Attempt.step, Attempt.score, func.min(Attempt.arrived_at), func.count()
).group_by(Attempt.learner_id, Attempt.step, Attempt.score)


def compute(connection: Connection, plans: Sequence[Plan], who: Learners, scores: Scores = STORED_SCORES) -> Grades:
    """With other `scores`, it tells what the grades would be."""
    grades, ids = Grades(plans), [plan.id for plan in plans]
    places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for plan in plans:
        for place, counted in enumerate(plan.steps):
            for key in counted.keys:
                places[key].append((plan.id, place))

    extensions = select(Extension.learner_id, Extension.assignment_id, Extension.due_at, Extension.extra_attempts)
    for learner, plan_id, due_at, extra_attempts in connection.execute(
        extensions.where(Extension.assignment_id.in_(ids), Extension.learner_id.in_(who))
    ):
        grade = grades.of(learner, plan_id)
        grade.due_at, grade.extra_attempts = max(grade.due_at, due_at or grade.due_at), extra_attempts

    overrides = select(Override.learner_id, Override.assignment_id, Override.points, Override.reason)
    for learner, plan_id, points, reason in connection.execute(
        overrides.where(Override.assignment_id.in_(ids), Override.learner_id.in_(who)).order_by(Override.id)
    ):
        grade = grades.of(learner, plan_id)
        grade.override, grade.reason = points, reason

    passed_at: dict[tuple[int, int, int], datetime] = {}
    for learner, key, score, first, count in connection.execute(
        scores.where(Attempt.learner_id.in_(who), Attempt.step.in_(places))
    ):
        for plan_id, place in places[key]:
            grade = grades.of(learner, plan_id)
            grade.attempts += count
            if score > grade.ever.get(place, 0):
                grade.ever[place] = score
            if score > grade.in_time.get(place, 0) and first < clock.cutoff(grade.due_at):
                grade.in_time[place] = score
            if score == 1:
                passed_at[learner, plan_id, place] = min(first, passed_at.get((learner, plan_id, place), first))

    reveals = select(Reveal.learner_id, Reveal.step, Reveal.what, Reveal.at)
    for learner, key, what, at in connection.execute(
        reveals.where(Reveal.learner_id.in_(who), Reveal.step.in_(places))
    ):
        for plan_id, place in places[key]:
            grade = grades.of(learner, plan_id)
            if what != SOLUTION:
                grade.hints += 1
            elif at < passed_at.get((learner, plan_id, place), datetime.max):
                grade.solutions += 1
    return grades
