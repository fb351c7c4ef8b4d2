"""Runs a regrade's submissions again, oldest first, behind all live checks."""

import time
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select, update

from app.catalog.context import context_for
from app.catalog.models import Lesson
from app.checking.checker import Checker
from app.checking.oracle import AuthorsResults, Oracle
from app.checking.verdict import passes
from app.grading import marks, regrade
from app.grading.models import Proposal
from app.grading.plans import GradingPlan
from app.kinds.base import AnswerError, NotReadyError, Step
from app.progress import submissions
from app.progress.models import Submission
from app.settings import Settings
from app.storage.database import Database
from app.text.messages import gettext
from sandbox.client import RunnerClient
from sandbox.pinning import PinnedRunner
from sandbox.protocol import Caller

_BATCH = 500
_BATCH_SECONDS = 1
_OTHER_KIND = gettext("This answer was given when the step was of another kind, so it earns nothing now.")


@dataclass(frozen=True)
class Regrader:
    database: Database
    settings: Settings
    runner: RunnerClient
    authors_results: AuthorsResults
    regrade_id: int
    lesson: Lesson
    plan: GradingPlan | None = None
    """None for the operator's regrade."""
    _unstored: dict[int, dict[str, object]] = field(default_factory=dict)

    def advance(self) -> int:
        """Works for about a second, and says how many submissions that took care of. Whatever is done is kept."""
        with self.database.read() as connection:
            covered = regrade.covered(connection, self.regrade_id, self.lesson)
            waiting = select(Submission).join(Proposal).where(Proposal.regrade_id == self.regrade_id)
            waiting = waiting.where(Proposal.state == "waiting").order_by(Proposal.submission_id)
            batch = connection.execute(waiting.limit(_BATCH)).all()
        steps = regrade.steps_by_key(self.lesson, covered, self.plan)
        count, until = 0, time.monotonic() + _BATCH_SECONDS
        try:
            while count < len(batch) and time.monotonic() < until:
                self._unstored[batch[count].id] = self._propose(steps.get(batch[count].step), batch[count])
                count += 1
        finally:
            self._store()
        return count

    def _propose(self, step: Step | None, submission: Any) -> dict[str, object]:
        if step is None:  # the `was` that led here has been taken out since the regrade began
            return {"state": "unfit"}
        content_hash = self.lesson.content_hash(step)
        if submission.kind not in step.answer_kinds:
            return {"state": "graded", "content_hash": content_hash, "score": 0, "feedback": _OTHER_KIND}
        runner, caller = PinnedRunner(self.runner), Caller(f"regrade-{self.regrade_id}", background=True)
        checker = Checker(runner, Oracle(runner, self.authors_results), caller)
        context = context_for(self.lesson, checker, self.settings, lambda used: self._passing_code(used, submission))
        try:
            verdict = runner.on_one_version(lambda: step.grade(submission.answer, context))
        except (AnswerError, NotReadyError):
            return {"state": "unfit", "content_hash": content_hash}
        return {"state": "graded", **marks.kept_of(verdict, step, submission.answer, content_hash)}

    def _passing_code(self, used: Step, submission: Any) -> str | None:
        """What the submission would have built on, had the lesson been right all along."""
        self._store()
        ours = Proposal.regrade_id == self.regrade_id, Proposal.submission_id == Submission.id
        proposed = select(Proposal.score).where(*ours).scalar_subquery()
        score = func.coalesce(proposed, regrade.present_score(self.plan.id if self.plan else None))
        passed = passes(score) & (Submission.id < submission.id)
        keys = list(regrade.steps_by_key(self.lesson, [used], self.plan))
        with self.database.read() as connection:
            return submissions.passing_code(connection, submission.learner_id, keys, used.answer_kinds, passed)

    def _store(self) -> None:
        if self._unstored:
            with self.database.write() as connection:
                for submission_id, values in self._unstored.items():
                    which = Proposal.regrade_id == self.regrade_id, Proposal.submission_id == submission_id
                    connection.execute(update(Proposal).where(*which).values(values))
            self._unstored.clear()
