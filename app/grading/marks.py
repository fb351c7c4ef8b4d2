"""The one way in which a mark is written, and the one way in which a change of grade is noted."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, insert, select, update

from app.checking.verdict import Verdict
from app.grading.models import Entry, Sitting
from app.kinds.base import Step
from app.progress import standings
from app.progress.models import Mark, Submission
from app.progress.submissions import IS_NEWEST_MARK
from app.storage.database import now, upsert
from sandbox.protocol import storable

VERDICT_COLUMNS = ("content_hash", "score", "parts", "feedback", "feedback_id", "symptom")
_KEPT_CHARACTERS = 500

_ADD = insert(Mark)
_NOTE_CHANGE = update(Sitting).values(changed_at=bindparam("at"))
_NOTE_CHANGE_IN_ONE = _NOTE_CHANGE.where(Sitting.id == bindparam("sitting"))


@dataclass(frozen=True)
class NewMark:
    submission_id: int
    learner_id: int
    step: str
    verdict: Mapping[str, Any]
    """A value for each of the `VERDICT_COLUMNS`."""
    sitting_ids: Sequence[int]
    """The sittings in which it counts. Any other keeps the mark that it has."""


@dataclass(frozen=True)
class MarkSource:
    source: Literal["check", "regrade"]
    given_by: str | None = None
    assignment_id: int | None = None


def kept_of(verdict: Verdict, step: Step, answer: object, content_hash: str) -> dict[str, Any]:
    """What a mark keeps of a verdict, as the `VERDICT_COLUMNS`.

    Take the hash before judging. Otherwise an edit during the check would be noted as the version that was used.
    """
    feedback, symptom = (None, None) if verdict.passed else (verdict.feedback, step.symptom(answer, verdict))
    return {
        "content_hash": content_hash,
        "score": verdict.score,
        "parts": list(verdict.parts) or None,
        "feedback": feedback.rewritten(_shortened) if feedback else None,
        "feedback_id": feedback and hashlib.sha256(ascii(list(feedback.ids())).encode()).hexdigest()[:12],
        "symptom": symptom and _shortened(symptom),
    }


def _shortened(text: str) -> str:
    return storable(text[:_KEPT_CHARACTERS])


def give(connection: Connection, marks: Sequence[NewMark], source: MarkSource) -> None:
    """Adds at most one mark to each submission, and updates all that follows. The caller has locked the learners."""
    if not marks:
        return
    at = now()
    rows = [{"submission_id": mark.submission_id, "given_at": at, **mark.verdict, **vars(source)} for mark in marks]
    connection.execute(_ADD, rows)
    standings.refresh(connection, {(mark.learner_id, mark.step) for mark in marks})
    if entries := [{"sitting": id, "submission": mark.submission_id} for mark in marks for id in mark.sitting_ids]:
        connection.execute(_enter(connection.dialect.name), entries)
        changed = sorted({entry["sitting"] for entry in entries})
        connection.execute(_NOTE_CHANGE_IN_ONE, [{"sitting": id, "at": at} for id in changed])


def note_change(connection: Connection, *which: ColumnElement[bool]) -> None:
    """Notes that these sittings' grades may have changed without a mark, as by a new due time or an override."""
    connection.execute(_NOTE_CHANGE.where(*which), {"at": now()})


def as_entry(sitting_id: Any) -> dict[str, Any]:
    """The columns of an entry, for a query that joins a submission to a mark."""
    return {
        "sitting_id": sitting_id,
        "submission_id": Submission.id,
        "mark_id": Mark.id,
        "step": Submission.step,
        "arrived_at": Submission.arrived_at,
        "score": func.coalesce(Mark.score, 0),
    }


@functools.cache
def _enter(dialect: str) -> Executable:
    columns = as_entry(bindparam("sitting", type_=Sitting.id.type))
    newest = select(*columns.values()).join_from(Submission, Mark, IS_NEWEST_MARK)
    new = upsert(dialect, Entry).from_select(list(columns), newest.where(Submission.id == bindparam("submission")))
    replaced = {"mark_id": new.excluded.mark_id, "score": new.excluded.score}
    return new.on_conflict_do_update(index_elements=["submission_id", "sitting_id"], set_=replaced)
