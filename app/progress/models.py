"""`step` is always a key of the form course/lesson/step. Rows outlive the steps that they name."""

from datetime import datetime
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from app.accounts.models import LearnerId
from app.storage.database import Model
from app.storage.stored_message import StoredMessage
from app.text.messages import Message


class Submission(Model):
    """An answer as it was handed in. It never changes, except that a guest's passes to their account."""

    __tablename__ = "submissions"
    __table_args__ = (Index("ix_submissions_learner_id_step", "learner_id", "step"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[LearnerId]
    step: Mapped[str]
    kind: Mapped[str]
    """What the step was at the time. An author can change that, and a step uses only its own `answer_kinds`."""
    answer: Mapped[Any] = mapped_column(JSON, nullable=False)
    arrived_at: Mapped[datetime]
    variant: Mapped[int | None]
    """Which of the step's variants was answered. None for a step that is the same for everybody."""
    sitting_id: Mapped[int | None]
    """The sitting that it was made in, if any. It is no foreign key, as the submission outlives an assignment."""
    request_key: Mapped[str | None]
    """Recognises a check that the page sends again."""


SubmissionId = Annotated[int, mapped_column(ForeignKey(Submission.id, ondelete="CASCADE"))]


class Judged:
    """The columns that keep a verdict."""

    content_hash: Mapped[str]
    """Of what the answer was judged against."""
    score: Mapped[float | None] = mapped_column(Double)
    """From 0 to 1. None while the answer has yet to be marked."""
    parts: Mapped[list[bool] | None] = mapped_column(JSON(none_as_null=True))
    """For gaps and pairs: which are right."""
    feedback: Mapped[Message | None] = mapped_column(StoredMessage)
    feedback_id: Mapped[str | None]
    """A digest of the ids in `feedback`. It is the same for messages that differ only in their values."""
    symptom: Mapped[str | None]
    """What a wrong answer has in common with others that are wrong in the same way."""


class Mark(Judged, Model):
    """Append-only, and written only by `app.grading.marks.give`. A learner's own progress goes by the newest."""

    __tablename__ = "marks"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[SubmissionId] = mapped_column(index=True)
    source: Mapped[Literal["check", "regrade"]] = mapped_column(String)
    given_by: Mapped[str | None]
    """The username of whoever decided on it. None for a check, and for the operator."""
    given_at: Mapped[datetime]
    assignment_id: Mapped[int | None]
    """The assignment that it was given for, if it was given for only one."""


class BestScore(Model):
    """A summary of one learner's submissions of one kind at a step, kept so that pages read one row."""

    __tablename__ = "best_scores"
    __table_args__ = ({"sqlite_with_rowid": False},)

    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True)
    step: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    score: Mapped[float] = mapped_column(Double)
    attempts: Mapped[int]
    last_at: Mapped[datetime]


class Draft(Model):
    __tablename__ = "drafts"

    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True)
    step: Mapped[str] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(Text)
    revision: Mapped[int]
    saved_at: Mapped[datetime]


class KeptText(Model):
    """The version that gave way where two drafts of one step met."""

    __tablename__ = "kept_texts"
    __table_args__ = (Index("ix_kept_texts_learner_id_step", "learner_id", "step"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    learner_id: Mapped[LearnerId]
    step: Mapped[str]
    code: Mapped[str] = mapped_column(Text)
    saved_at: Mapped[datetime]


class Reveal(Model):
    __tablename__ = "reveals"

    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True)
    step: Mapped[str] = mapped_column(primary_key=True)
    what: Mapped[str] = mapped_column(primary_key=True)
    """Either "solution" or, counted from 1, "hint 2"."""
    at: Mapped[datetime]


class StorageUse(Model):
    """How many bytes a learner's work takes."""

    __tablename__ = "storage_use"

    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True)
    used: Mapped[int] = mapped_column(BigInteger)
    reserved: Mapped[int] = mapped_column(BigInteger)
    """How far `used` may grow before the limits are looked at again."""


class QuotaWindow(Model):
    """The bytes that a learner or an address has reserved in its current minute or day."""

    __tablename__ = "quota_windows"

    key: Mapped[str] = mapped_column(primary_key=True)
    used: Mapped[int] = mapped_column(BigInteger)
    ends_at: Mapped[datetime]
