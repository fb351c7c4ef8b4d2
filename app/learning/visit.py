"""One learner at one step: what they may see and do there, and what is kept of it."""

import hashlib
import hmac
import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import ColumnElement, Connection

from app.accounts.visitors import Visitor, writer
from app.catalog.context import context_for
from app.catalog.models import Course, Lesson
from app.checking.checker import Checker
from app.checking.oracle import Oracle
from app.checking.verdict import BrokenStepError, Verdict, passes
from app.grading import handing_in, marks
from app.grading.policy import LessonPolicy
from app.kinds.base import Context, Step
from app.kinds.runnable import EditableStep
from app.learning.saved_work import SavedWork
from app.progress import drafts, reveals, submissions
from app.progress.models import Mark
from app.progress.quotas import Charge, Quota
from app.progress.standings import Standing
from app.progress.submissions import NewSubmission, Past
from app.storage.database import now
from app.text.messages import Message, gettext, sentences, verbatim
from app.text.refusals import ConflictError, InvalidError, NotAllowedError, NotFoundError
from app.web.abandonment import when_abandoned
from app.web.services import Services
from sandbox.pinning import PinnedRunner
from sandbox.protocol import Job

log = logging.getLogger(__name__)

_HISTORY = 30


@dataclass(frozen=True)
class Visit:
    services: Services
    visitor: Visitor
    course: Course
    lesson: Lesson
    step: Step
    policy: LessonPolicy
    saved: SavedWork
    address: str
    """Where the request comes from."""
    arrived_at: datetime = field(default_factory=now)

    @cached_property
    def keys(self) -> list[str]:
        return self.lesson.keys(self.step)

    @cached_property
    def _runner(self) -> PinnedRunner:
        return PinnedRunner(self.services.runner)

    @cached_property
    def context(self) -> Context:
        caller = replace(self.visitor.caller, arrived_at=self.arrived_at.replace(tzinfo=UTC).timestamp())
        checker = Checker(self._runner, Oracle(self._runner, self.services.authors_results), caller)
        return context_for(self.lesson, checker, self.services.settings, self.passing_code)

    @property
    def editable(self) -> EditableStep:
        if not isinstance(self.step, EditableStep):
            raise InvalidError(gettext("This step has no code of yours to run or keep."))
        return self.step

    def seat(self, *, for_check: bool = False) -> AbstractContextManager[None]:
        """To be held while code runs. The runs of an abandoned call end, unless a gradebook waits for the verdict."""

        def end_runs() -> None:
            if not (for_check and self.policy.sittings):
                self._runner.cancel()

        when_abandoned(end_runs)
        return self.services.waiting_room.seat(guest=self.visitor.username is None)

    @contextmanager
    def running_code(self) -> Iterator[None]:
        """Holds a seat, and refuses the request if the step turns out to be broken."""
        try:
            with self.seat():
                yield
        except BrokenStepError as error:
            raise ConflictError(self.report_broken(error), broken=True) from None

    def standing(self) -> Standing:
        with self.services.database.read() as connection:
            return self.policy.standing(connection, self.visitor.learner_id, self.step)

    def attempts_left(self, standing: Standing) -> int | None:
        return self.policy.attempts_left(self.step, standing)

    def may_see_solution(self, standing: Standing) -> bool:
        """This goes for explanations too."""
        return self.why_no_solution(standing) is None

    def why_no_solution(self, standing: Standing) -> Message | None:
        return self.policy.why_no_solution(self.step, standing)

    def shuffle(self, texts: Iterable[str]) -> list[str]:
        """Stable for a step, and unguessable without the server's secret."""

        def rank(text: str) -> bytes:
            return hmac.digest(self.services.secret, f"shuffle\0{self.keys[0]}\0{text}".encode(), "sha256")

        return sorted(texts, key=rank)

    def job_to_run(self, code: str, stdin: str | None) -> Job:
        return self.editable.job_to_run(code, stdin, self.context)

    def frames(self) -> list[str]:
        """The step's figure, as PNGs in base64."""
        if self.step.figure is None:
            raise NotFoundError(gettext("This step has no figure."))
        job = self.step.figure.job(self.context)
        return self._runner.on_one_version(lambda: self.context.checker.drawing(job))

    def check(self, answer: object, request_id: str | None) -> tuple[Verdict, Standing]:
        """Grades and records. No connection is held while code runs.

        A check that is sent again with the same `request_id` and answer, because its reply was lost, counts once.
        """
        answer = self.step.usable_part(answer)
        request_key = request_id and hashlib.sha256(repr((request_id, answer)).encode()).hexdigest()[:32]
        if self.lesson.attempt_limit(self.step):
            with self.services.database.read() as connection:
                handing_in.admit(connection, self.policy, self.visitor.learner_id, self.step, request_key)
        content_hash = self.lesson.content_hash(self.step)
        verdict = self._runner.on_one_version(lambda: self.step.grade(answer, self.context))
        new = NewSubmission(self.keys[0], self.step.answer_kinds[0], answer, self.arrived_at, request_key)
        kept = marks.kept_of(verdict, self.step, answer, content_hash)
        with self._writing() as (connection, learner_id, charge):
            standing = handing_in.hand_in(connection, self.policy, learner_id, self.step, new, kept, charge)
        if not self.may_see_solution(standing):
            verdict = replace(verdict, parts=(), whys=())
        return verdict, standing

    def report_broken(self, error: BrokenStepError) -> Message:
        """Tells the author why, in the log, and returns what the learner is told."""
        problem = self.lesson.problem(("steps", list(self.lesson.steps).index(self.step.id)), str(error))
        log.error("%s", problem)
        told = gettext(
            "This step is broken, through no fault of yours, so nothing was recorded. Please tell its author."
        )
        return sentences(told, verbatim(str(problem))) if self.services.preview else told

    def reveal_solution(self) -> object:
        if not self.step.has_solution:
            raise NotAllowedError(gettext("This step has no solution to show."))
        if reason := self.why_no_solution(self.standing()):
            raise NotAllowedError(reason)
        solution = self._runner.on_one_version(lambda: self.step.right_answer(self.context))
        self._record_reveal(reveals.SOLUTION)
        return solution

    def reveal_hint(self, number: int) -> str:
        if not 1 <= number <= len(self.step.hints):
            raise NotFoundError(gettext("This step has no hint %(number)s.", number=number))
        self._record_reveal(f"hint {number}")
        return self.step.hints[number - 1]

    def opened_hints(self) -> list[str]:
        if not self.step.hints:
            return []
        seen = self.saved.revealed(self.step)
        opened = [number for number in range(1, len(self.step.hints) + 1) if f"hint {number}" in seen]
        return list(self.step.hints[: max(opened, default=0)])

    def draft(self) -> drafts.Version:
        """The text that the editor opens with."""
        version = self.saved.draft(self.editable)
        return version if version.code is not None else replace(version, code=self.starting_code)

    @property
    def starting_code(self) -> str:
        return self.saved.starting_code(self.editable)

    def save_draft(self, code: str, revision: int) -> drafts.Version:
        keys = self.lesson.keys(self.editable)
        with self._writing() as (connection, learner_id, charge):
            return drafts.save(connection, learner_id, keys, code, revision, charge)

    def set_aside(self, code: str) -> None:
        """Keeps the text in the step's history, and leaves the draft as it is."""
        key = self.lesson.key(self.editable)
        with self._writing() as (connection, learner_id, charge):
            charge(drafts.keep(connection, learner_id, key, code, now()))

    def history(self) -> list[Past]:
        """Attempts and, for a step with an editor, kept texts, newest first."""
        with self.services.database.read() as connection:
            past = self._checks(connection, _HISTORY)
            if isinstance(self.step, EditableStep):
                past += drafts.kept(connection, self.visitor.learner_id, self.keys)
        return sorted(past, key=lambda entry: entry.at, reverse=True)

    def last_check(self) -> Past | None:
        return self.saved.last_check(self.step)

    def last_pass(self) -> Past | None:
        with self.services.database.read() as connection:
            return next(iter(self._checks(connection, 1, passes(Mark.score))), None)

    def _checks(self, connection: Connection, most: int, *which: ColumnElement[bool]) -> list[Past]:
        return submissions.history(connection, self.visitor.learner_id, self.keys, self.step.answer_kinds, most, *which)

    def passing_code(self, step: Step) -> str | None:
        with self.services.database.read() as connection:
            return self.policy.passing_code(connection, step)

    def _record_reveal(self, what: str) -> None:
        with self._writing() as (connection, learner_id, charge):
            handing_in.record_reveal(connection, self.policy, learner_id, self.step, what, charge)

    @contextmanager
    def _writing(self) -> Iterator[tuple[Connection, int, Charge]]:
        """A transaction with the learner locked. A new guest is made in it, and so is not kept if it is refused."""

        def is_for_credit() -> bool:
            self.policy.load(connection)
            return bool(self.policy.counting(self.arrived_at))

        with self.services.database.write() as connection:
            learner_id = writer(connection, self.visitor)
            quota = Quota(connection, self.services.settings, learner_id, self.address, is_for_credit)
            yield connection, learner_id, quota.charge
