"""Stores submissions, and reads them back with their marks.

`keys` is a step's key followed by its former ones, and `kinds` is the step's `answer_kinds`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select
from sqlalchemy.orm import aliased

from app.checking.verdict import passes
from app.progress.models import Mark, Submission

_ANY_MARK = aliased(Mark)
IS_NEWEST_MARK = (
    Mark.id
    == (
        select(func.max(_ANY_MARK.id)).where(_ANY_MARK.submission_id == Submission.id).correlate(Submission)
    ).scalar_subquery()
)
"""Joins a submission to the mark that counts for the learner's own progress."""

_INSERT = insert(Submission)
_BY_REQUEST = select(Submission.id).where(
    Submission.learner_id == bindparam("learner"),
    Submission.step == bindparam("key"),
    Submission.request_key == bindparam("request"),
)
_HISTORY = (
    select(Submission.answer, Submission.arrived_at, Mark.score)
    .join_from(Submission, Mark, IS_NEWEST_MARK)
    .where(Submission.learner_id == bindparam("learner"), Submission.step.in_(bindparam("keys", expanding=True)))
    .where(Submission.kind.in_(bindparam("kinds", expanding=True)))
    .order_by(Submission.arrived_at.desc())
    .limit(bindparam("most"))
)
_RANK = func.row_number().over(partition_by=(Submission.step, Submission.kind), order_by=Submission.arrived_at.desc())
_RANKED = (
    select(Submission.id, _RANK.label("rank"))
    .where(Submission.learner_id == bindparam("learner"), Submission.step.in_(bindparam("keys", expanding=True)))
    .subquery()
)
_LATEST = (
    select(Submission.step, Submission.kind, Submission.answer, Submission.arrived_at, Mark.score)
    .join_from(Submission, Mark, IS_NEWEST_MARK)
    .where(Submission.id.in_(select(_RANKED.c.id).where(_RANKED.c.rank == 1)))
)


@dataclass(frozen=True)
class NewSubmission:
    step: str
    kind: str
    answer: object
    arrived_at: datetime
    request_key: str | None


@dataclass(frozen=True)
class Past:
    answer: object
    at: datetime
    score: float | None = None
    """None for a text that was never checked."""


def add(connection: Connection, learner_id: int, submission: NewSubmission, sitting_id: int | None) -> int:
    result = connection.execute(_INSERT, {"learner_id": learner_id, "sitting_id": sitting_id, **vars(submission)})
    assert result.inserted_primary_key
    return int(result.inserted_primary_key[0])


def exists(connection: Connection, learner_id: int | None, key: str, request_key: str) -> bool:
    return connection.scalar(_BY_REQUEST, {"learner": learner_id, "key": key, "request": request_key}) is not None


def history(
    connection: Connection,
    learner_id: int | None,
    keys: Sequence[str],
    kinds: Sequence[str],
    most: int,
    *which: ColumnElement[bool],
) -> list[Past]:
    """Newest first."""
    if learner_id is None:
        return []
    query = _HISTORY.where(*which) if which else _HISTORY
    rows = connection.execute(query, {"learner": learner_id, "keys": keys, "kinds": kinds, "most": most})
    return [Past(*row) for row in rows]


def latest(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> dict[tuple[str, str], Past]:
    """The newest submission of each kind under each of these keys, by its key and kind."""
    rows = connection.execute(_LATEST, {"learner": learner_id, "keys": keys})
    return {(row.step, row.kind): Past(row.answer, row.arrived_at, row.score) for row in rows}


def passing_code(
    connection: Connection,
    learner_id: int | None,
    keys: Sequence[str],
    kinds: Sequence[str],
    passed: ColumnElement[bool] | None = None,
) -> str | None:
    """The lines with which the learner last passed the step: by the newest marks, unless `passed` says otherwise."""
    found = history(connection, learner_id, keys, kinds, 1, passes(Mark.score) if passed is None else passed)
    return next((past.answer for past in found if isinstance(past.answer, str)), None)
