"""All that one student has done in one assignment, for their teacher to read."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from app.classes.assignments import Counted, Plan
from app.classes.models import Override
from app.progress.models import Attempt, FormerVerdict, Reveal

_PAGE = 25


@dataclass(frozen=True)
class StepWork:
    counted: Counted
    total: int
    page: int
    attempts: list[Any]
    """One page of them, newest first."""
    former: dict[int, list[Any]]
    """By attempt, the verdicts that regrades replaced, oldest first."""
    reveals: list[Any]

    @property
    def has_older(self) -> bool:
        return self.total > self.page * _PAGE


def of_step(connection: Connection, counted: Counted, learner_id: int, page: int) -> StepWork:
    theirs = Attempt.learner_id == learner_id, Attempt.step.in_(counted.keys)
    newest_first = select(Attempt).where(*theirs).order_by(Attempt.arrived_at.desc(), Attempt.id.desc())
    attempts = list(connection.execute(newest_first.offset((page - 1) * _PAGE).limit(_PAGE)))
    former = defaultdict(list)
    replaced = select(FormerVerdict).where(FormerVerdict.attempt_id.in_([attempt.id for attempt in attempts]))
    for verdict in connection.execute(replaced.order_by(FormerVerdict.id)):
        former[verdict.attempt_id].append(verdict)
    reveals = select(Reveal).where(Reveal.learner_id == learner_id, Reveal.step.in_(counted.keys)).order_by(Reveal.at)
    total = connection.execute(select(func.count()).where(*theirs)).scalar_one()
    return StepWork(counted, total, page, attempts, former, list(connection.execute(reveals)))


def overrides(connection: Connection, plan: Plan, learner_id: int) -> list[Any]:
    """Newest first."""
    query = select(Override).where(Override.assignment_id == plan.id, Override.learner_id == learner_id)
    return list(connection.execute(query.order_by(Override.id.desc())))
