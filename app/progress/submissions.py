"""Records attempts and reveals, and reads them back. `keys` is a step's key followed by its former ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select

from app.catalog.models import Lesson
from app.checking.verdict import Verdict
from app.database import now
from app.kinds.base import Step
from app.progress.models import Attempt, Reveal
from sandbox.protocol import storable

SOLUTION = "solution"
_KEPT_CHARACTERS = 500

_STANDINGS = (
    select(Attempt.step, func.max(Attempt.score), func.count(), func.max(Attempt.arrived_at))
    .where(Attempt.learner_id == bindparam("learner"))
    .group_by(Attempt.step)
)
_SOME_STANDINGS = _STANDINGS.where(Attempt.step.in_(bindparam("keys", expanding=True)))
_BY_REQUEST = select(Attempt.id).where(
    Attempt.learner_id == bindparam("learner"),
    Attempt.step == bindparam("key"),
    Attempt.request_key == bindparam("request"),
)
_PASSED = Attempt.score == 1
_INSERT = insert(Attempt)


@dataclass(frozen=True)
class Standing:
    best_score: float = 0
    attempts: int = 0
    last_at: datetime = datetime.min

    @property
    def passed(self) -> bool:
        return self.best_score == 1

    def __add__(self, other: "Standing") -> "Standing":
        best, last = max(self.best_score, other.best_score), max(self.last_at, other.last_at)
        return Standing(best, self.attempts + other.attempts, last)


UNTRIED = Standing()


def standings(connection: Connection, learner_id: int | None, keys: Sequence[str] | None = None) -> dict[str, Standing]:
    """By step, for all the steps that the learner has tried, or only for these."""
    if learner_id is None:
        return {}
    rows = connection.execute(_STANDINGS if keys is None else _SOME_STANDINGS, {"learner": learner_id, "keys": keys})
    return {step: Standing(best, count, last) for step, best, count, last in rows}


def combined(by_step: Mapping[str, Standing], keys: Iterable[str]) -> Standing:
    return sum((by_step[key] for key in keys if key in by_step), UNTRIED)


def standing(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> Standing:
    return combined(standings(connection, learner_id, keys), keys)


def verdict_columns(lesson: Lesson, step: Step, answer: object, verdict: Verdict) -> dict[str, object]:
    """What is kept of a verdict."""
    feedback, symptom = (None, None) if verdict.passed else (verdict.feedback, step.symptom(answer, verdict))
    return {
        "content_hash": lesson.content_hash(step),
        "score": verdict.score,
        "feedback": feedback and storable(feedback[:_KEPT_CHARACTERS]),
        "symptom": symptom and storable(symptom[:_KEPT_CHARACTERS]),
    }


@dataclass(frozen=True)
class NewAttempt:
    step: str
    answer: object
    arrived_at: datetime
    request_key: str | None


def record(connection: Connection, learner_id: int, attempt: NewAttempt, verdict: Mapping[str, object]) -> None:
    connection.execute(_INSERT, {"learner_id": learner_id, **vars(attempt), **verdict})


def exists(connection: Connection, learner_id: int | None, key: str, request_key: str) -> bool:
    return connection.scalar(_BY_REQUEST, {"learner": learner_id, "key": key, "request": request_key}) is not None


@dataclass(frozen=True)
class Past:
    answer: object
    at: datetime
    score: float | None = None
    """None for a text that was never checked."""


def history(
    connection: Connection, learner_id: int | None, keys: Sequence[str], most: int, *which: ColumnElement[bool]
) -> list[Past]:
    """Newest first."""
    if learner_id is None:
        return []
    query = select(Attempt.answer, Attempt.arrived_at, Attempt.score)
    query = query.where(Attempt.learner_id == learner_id, Attempt.step.in_(keys), *which)
    return [Past(*row) for row in connection.execute(query.order_by(Attempt.arrived_at.desc()).limit(most))]


def passing_code(
    connection: Connection, learner_id: int | None, keys: Sequence[str], passed: ColumnElement[bool] = _PASSED
) -> str | None:
    """The lines with which the learner last passed the step."""
    passes = history(connection, learner_id, keys, 1, passed)
    return next((past.answer for past in passes if isinstance(past.answer, str)), None)


def reveals(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> set[str]:
    if learner_id is None:
        return set()
    return set(connection.scalars(select(Reveal.what).where(Reveal.learner_id == learner_id, Reveal.step.in_(keys))))


def record_reveal(connection: Connection, learner_id: int, key: str, what: str) -> None:
    """Only the first time counts."""
    if what not in reveals(connection, learner_id, [key]):
        connection.execute(insert(Reveal).values(learner_id=learner_id, step=key, what=what, at=now()))
