"""Runs a regrade's attempts again, oldest first, behind all live checks."""

import time
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select, update

from app.catalog.context import context_for
from app.catalog.models import Lesson
from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.classes import regrade
from app.classes.models import Proposal
from app.database import Database
from app.kinds.base import AnswerError, NotReadyError, Step
from app.progress import attempts
from app.progress.models import Attempt
from app.settings import Settings
from sandbox.client import RunnerClient
from sandbox.protocol import Caller

_BATCH = 500
_BATCH_SECONDS = 1


@dataclass(frozen=True)
class Regrader:
    database: Database
    settings: Settings
    runner: RunnerClient
    oracle: Oracle
    regrade_id: int
    lesson: Lesson
    _unstored: dict[int, dict[str, object]] = field(default_factory=dict)

    def advance(self) -> int:
        """Works for about a second, and says how many attempts that took care of. Whatever is done is kept."""
        with self.database.read() as connection:
            covered = regrade.covered(connection, self.regrade_id, self.lesson)
            waiting = select(Attempt).join(Proposal).where(Proposal.regrade_id == self.regrade_id)
            waiting = waiting.where(Proposal.state == "waiting").order_by(Proposal.attempt_id)
            batch = connection.execute(waiting.limit(_BATCH)).all()
        steps = {key: step for step in covered for key in self.lesson.keys(step)}
        count, until = 0, time.monotonic() + _BATCH_SECONDS
        try:
            while count < len(batch) and time.monotonic() < until:
                self._unstored[batch[count].id] = self._propose(steps[batch[count].step], batch[count])
                count += 1
        finally:
            self._store()
        return count

    def _propose(self, step: Step, attempt: Any) -> dict[str, object]:
        checker = Checker(self.runner, self.oracle, Caller(f"regrade-{self.regrade_id}", background=True))
        context = context_for(self.lesson, checker, self.settings, lambda used: self._passing_code(used, attempt))
        try:
            verdict = step.grade(attempt.answer, context)
        except (AnswerError, NotReadyError):
            return {"state": "unfit"}
        return {"state": "graded", **attempts.verdict_columns(self.lesson, step, attempt.answer, verdict)}

    def _passing_code(self, used: Step, attempt: Any) -> str | None:
        """What the attempt would have built on, had the lesson been right all along."""
        self._store()
        proposed = select(Proposal.score).where(
            Proposal.regrade_id == self.regrade_id, Proposal.attempt_id == Attempt.id
        )
        passed = (func.coalesce(proposed.scalar_subquery(), Attempt.score) == 1) & (Attempt.id < attempt.id)
        with self.database.read() as connection:
            return attempts.passing_code(connection, attempt.learner_id, self.lesson.keys(used), passed)

    def _store(self) -> None:
        if self._unstored:
            with self.database.write() as connection:
                for attempt_id, values in self._unstored.items():
                    which = Proposal.regrade_id == self.regrade_id, Proposal.attempt_id == attempt_id
                    connection.execute(update(Proposal).where(*which).values(values))
            self._unstored.clear()
