"""Reads all of one learner's work, a few rows at a time. No connection is held between two reads."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, Text, cast, func, literal, select, tuple_

from app.progress.models import Draft, KeptText, Mark, Reveal, Submission
from app.storage.database import Database

Record = dict[str, object]
Tables = dict[str, Iterable[Record]]

_INTERNAL = ("id", "learner_id")
_TEXTS_AT_ONCE = 20
"""A text can have 100 kB."""
_BYTES_AT_ONCE = 400_000
_ROW_BYTES = 1000
_IDS_AT_ONCE = 5000


def tables(database: Database, learner_id: int | None) -> Tables:
    """Each table is read as it is iterated. A mark's hash and parts are withheld: either gives away a quiz's answer."""

    def rows_of(table: type[Draft | KeptText | Reveal], *key: Any) -> Iterator[Record]:
        query = select(table).where(table.learner_id == learner_id)
        return map(as_record, _in_pages(database, query, key, _TEXTS_AT_ONCE))

    return {
        "attempts": _attempts(database, learner_id),
        "drafts": rows_of(Draft, Draft.step),
        "kept_texts": rows_of(KeptText, KeptText.step, KeptText.id),
        "reveals": rows_of(Reveal, Reveal.step, Reveal.what),
        "former_verdicts": _former_verdicts(database, learner_id),
    }


def as_record(row: Row[Any]) -> Record:
    return {name: _plain(value) for name, value in row._mapping.items() if name not in _INTERNAL}


def _attempts(database: Database, learner_id: int | None) -> Iterator[Record]:
    columns = (Submission.answer, Mark.score, Mark.feedback, Mark.symptom)
    for marks in _marks_by_submission(database, learner_id, columns, func.length(cast(Submission.answer, Text))):
        yield as_record(marks[-1])


def _former_verdicts(database: Database, learner_id: int | None) -> Iterator[Record]:
    for marks in _marks_by_submission(database, learner_id, (Mark.score, Mark.given_at), literal(0)):
        for former, newer in itertools.pairwise(marks):
            which = {"step": former.step, "arrived_at": _plain(former.arrived_at)}
            yield {**which, "score": former.score, "replaced_at": _plain(newer.given_at)}


def _marks_by_submission(
    database: Database, learner_id: int | None, columns: Sequence[Any], size: ColumnElement[int]
) -> Iterator[list[Row[Any]]]:
    """Both are oldest first. No index has a learner's submissions in that order, so their ids are sorted apart.

    `size` tells how large a submission's `columns` are, and so how many of them are read at once.
    """
    own = select(Submission.id, size.label("size")).where(Submission.learner_id == learner_id)
    marks = (
        select(Submission.id, Submission.step, Submission.arrived_at, *columns)
        .join_from(Submission, Mark)
        # An id can pass to somebody else if the account is deleted meanwhile. The sum keeps SQLite off the learner's
        # index, in which it would go through all of their submissions each time.
        .where(Submission.learner_id + 0 == learner_id)
        .order_by(Submission.id, Mark.id)
    )
    for some in _batches_of_ids(_in_pages(database, own, [Submission.id], _IDS_AT_ONCE)):
        with database.read() as connection:
            rows = connection.execute(marks.where(Submission.id.in_(some))).all()
        yield from (list(its_marks) for _, its_marks in itertools.groupby(rows, lambda row: row.id))


def _batches_of_ids(rows: Iterator[Row[Any]]) -> Iterator[list[int]]:
    ids, total = [], 0
    for row in rows:
        ids.append(row.id)
        total += _ROW_BYTES + (row.size or 0)
        if total >= _BYTES_AT_ONCE:
            yield ids
            ids, total = [], 0
    if ids:
        yield ids


def _in_pages(database: Database, query: Select[*tuple[Any, ...]], key: Sequence[Any], size: int) -> Iterator[Row[Any]]:
    """The query's rows in the order of `key`, whose columns tell any two of them apart."""
    page = first = query.order_by(*key).limit(size)
    while True:
        with database.read() as connection:
            rows = connection.execute(page).all()
        yield from rows
        if len(rows) < size:
            return
        page = first.where(tuple_(*key) > tuple(getattr(rows[-1], column.key) for column in key))


def _plain(value: object) -> object:
    return value.replace(tzinfo=UTC).isoformat() if isinstance(value, datetime) else value
