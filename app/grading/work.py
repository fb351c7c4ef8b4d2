"""All that one student has done in one assignment, for their teacher to read."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, or_, select

from app.checking.verdict import passes
from app.grading import sittings
from app.grading.grades import Grade
from app.grading.models import Entry, Override, Sitting, SittingReveal
from app.grading.plans import CountedStep, GradingPlan
from app.progress.models import Mark, Submission

_PAGE = 25


@dataclass(frozen=True)
class FormerMark:
    score: float
    feedback: str | None
    replaced_at: datetime


@dataclass(frozen=True)
class Attempt:
    id: int
    answer: object
    arrived_at: datetime
    is_late: bool
    score: float
    feedback: str | None
    former: list[FormerMark]
    """The earlier marks whose scores a regrade has changed, oldest first."""

    @property
    def passed(self) -> bool:
        return bool(passes(self.score))


@dataclass(frozen=True)
class StepWork:
    counted: CountedStep
    total: int
    page: int
    attempts: list[Attempt]
    """One page of the attempts, newest first."""
    reveals: list[Any]

    @property
    def has_older(self) -> bool:
        return self.total > self.page * _PAGE


def by_step(connection: Connection, grade: Grade, learner_id: int, pages: list[int]) -> list[StepWork]:
    """`pages` has a page number for each of the plan's steps."""
    plan = grade.plan
    sitting_id = connection.scalar(select(Sitting.id).where(sittings.one(plan, learner_id)))
    newest_first = select(Entry.submission_id, Entry.step).order_by(Entry.arrived_at.desc(), Entry.submission_id.desc())
    entries = connection.execute(newest_first.where(Entry.sitting_id == sitting_id)).all()
    oldest_first = select(SittingReveal).order_by(SittingReveal.at)
    reveals = connection.execute(oldest_first.where(SittingReveal.sitting_id == sitting_id)).all()
    ids = [[id for id, key in entries if key in counted.keys] for counted in plan.steps]
    shown = [its_ids[(page - 1) * _PAGE :][:_PAGE] for its_ids, page in zip(ids, pages, strict=True)]
    attempts = _attempts(connection, grade, sitting_id, list(itertools.chain(*shown)))
    return [
        StepWork(
            counted,
            len(its_ids),
            page,
            [attempts[id] for id in its_shown if id in attempts],
            [reveal for reveal in reveals if reveal.step in counted.keys],
        )
        for counted, its_ids, page, its_shown in zip(plan.steps, ids, pages, shown, strict=True)
    ]


def overrides(connection: Connection, plan: GradingPlan, learner_id: int) -> list[Any]:
    """Newest first."""
    query = select(Override).where(Override.assignment_id == plan.id, Override.learner_id == learner_id)
    return list(connection.execute(query.order_by(Override.id.desc())))


def _attempts(connection: Connection, grade: Grade, sitting_id: int | None, ids: list[int]) -> dict[int, Attempt]:
    """The marks of other classes' regrades are left out."""
    for_us = or_(Mark.assignment_id.is_(None), Mark.assignment_id == grade.plan.id)
    ours = and_(Mark.submission_id == Submission.id, or_(Mark.id == Entry.mark_id, for_us & (Mark.id < Entry.mark_id)))
    query = select(Submission.id, Submission.answer, Submission.arrived_at, Mark.score, Mark.feedback, Mark.given_at)
    query = query.join_from(Entry, Submission).join(Mark, ours)
    marks = defaultdict(list)
    for row in connection.execute(
        query.where(Entry.sitting_id == sitting_id, Submission.id.in_(ids)).order_by(Mark.id)
    ):
        marks[row.id].append(row)
    attempts = {}
    for id, rows in marks.items():
        last, pairs = rows[-1], itertools.pairwise(rows)
        former = [
            FormerMark(old.score or 0, old.feedback, new.given_at) for old, new in pairs if old.score != new.score
        ]
        attempts[id] = Attempt(
            id,
            last.answer,
            last.arrived_at,
            grade.timing.is_late(last.arrived_at),
            last.score or 0,
            last.feedback,
            former,
        )
    return attempts
