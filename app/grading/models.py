"""`lesson` is always of the form course/lesson, and `step` of the form course/lesson/step."""

from datetime import datetime
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, Double, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.accounts.models import LearnerId
from app.classes.models import FRESH_IDS, ClassId
from app.progress.models import Judged, SubmissionId
from app.storage.database import Model

# SQLite then stores the rows in the order of their key, so one sitting's are read in one sweep.
_CLUSTERED = {"sqlite_with_rowid": False}


class Assignment(Model):
    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("class_id", "lesson"), FRESH_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[ClassId]
    lesson: Mapped[str] = mapped_column(index=True)
    title: Mapped[str]
    steps: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    """The `title` and `points` of each step that counts, as they were when assigned, and all its known `keys`."""
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime]
    exclusive: Mapped[bool]
    """Whether a graded lesson is closed to those outside its classes."""
    graded: Mapped[bool | None]
    """Whether the lesson was graded when it was assigned. Release 0.1.0 did not note it, so there it is None until the
    lesson is next found."""
    keys_are_final: Mapped[bool] = mapped_column(default=False)
    """Whether it has stopped following the lesson's `was`, as it does while its class is archived."""


AssignmentId = Annotated[int, mapped_column(ForeignKey(Assignment.id, ondelete="CASCADE"))]


class Sitting(Model):
    """One learner in one assignment. It stays when they are removed from the class, in case they come back."""

    __tablename__ = "sittings"
    __table_args__ = (UniqueConstraint("assignment_id", "learner_id"), FRESH_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[AssignmentId]
    learner_id: Mapped[LearnerId] = mapped_column(index=True)
    started_at: Mapped[datetime]
    """When the learner was given the assignment."""
    due_at: Mapped[datetime | None]
    """Their own due time. It only ever gives more time: if the class's is moved past it, that one counts."""
    extra_attempts: Mapped[int] = mapped_column(default=0)
    """How many more attempts the learner has at each step that limits them."""
    inherits_until: Mapped[datetime | None]
    """For a sitting that an upgrade made: all work before this time counts in it, as it did before the upgrade."""
    changed_at: Mapped[datetime | None]
    """When something last happened that can change the grade. Whoever passes grades on looks here."""


SittingId = Annotated[int, mapped_column(ForeignKey(Sitting.id, ondelete="CASCADE"))]


class Entry(Model):
    """Says that a submission counts in a sitting, and with which of its marks.

    One submission can count in two classes, and each class decides on its own regrades.
    """

    __tablename__ = "entries"
    __table_args__ = (
        Index("ix_entries_submission_id_sitting_id", "submission_id", "sitting_id", unique=True),
        _CLUSTERED,
    )

    # The step, the score and the time are copies from the submission and the mark, neither of which changes. With
    # them, and with the key in this order, a gradebook reads only this table and sorts nothing.
    sitting_id: Mapped[SittingId] = mapped_column(primary_key=True)
    step: Mapped[str] = mapped_column(primary_key=True)
    score: Mapped[float] = mapped_column(Double, primary_key=True)
    submission_id: Mapped[SubmissionId] = mapped_column(primary_key=True)
    arrived_at: Mapped[datetime]
    mark_id: Mapped[int]
    """It needs no foreign key, as a mark is deleted only with its submission."""
    regraded_with: Mapped[str | None]
    """The step's hash at the last regrade that covered it, also if that regrade left its mark standing."""


class SittingReveal(Model):
    """A hint or a solution that counts in a sitting, at the first time that it was opened there."""

    __tablename__ = "sitting_reveals"
    __table_args__ = (_CLUSTERED,)

    sitting_id: Mapped[SittingId] = mapped_column(primary_key=True)
    step: Mapped[str] = mapped_column(primary_key=True)
    what: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class Override(Model):
    """Append-only. The newest counts."""

    __tablename__ = "overrides"
    __table_args__ = (Index("ix_overrides_assignment_id_learner_id", "assignment_id", "learner_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[AssignmentId]
    learner_id: Mapped[LearnerId]
    points: Mapped[float | None] = mapped_column(Double)
    """None gives the earned points back."""
    reason: Mapped[str]
    by: Mapped[str]
    at: Mapped[datetime]


class FormerStudent(Model):
    """A student whose account is deleted. Their name and grades are all that the class keeps."""

    __tablename__ = "former_students"
    __table_args__ = (FRESH_IDS,)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[ClassId] = mapped_column(index=True)
    name: Mapped[str]


class KeptGrade(Model):
    __tablename__ = "kept_grades"

    former_student_id: Mapped[int] = mapped_column(ForeignKey(FormerStudent.id, ondelete="CASCADE"), primary_key=True)
    assignment_id: Mapped[AssignmentId] = mapped_column(primary_key=True, index=True)
    points: Mapped[float] = mapped_column(Double)


class Regrade(Model):
    """A regrade that has been neither applied nor discarded."""

    __tablename__ = "regrades"
    __table_args__ = (FRESH_IDS,)

    id: Mapped[int] = mapped_column(primary_key=True)
    lesson: Mapped[str]
    assignment_id: Mapped[AssignmentId | None] = mapped_column(unique=True)
    """None for a regrade from the command line."""
    versions: Mapped[dict[str, str]] = mapped_column(JSON)
    """By step id, the version of each step that it covers."""
    started_at: Mapped[datetime]


class Proposal(Judged, Model):
    """The mark that a regrade would give a submission. It has a score only once it is `graded`."""

    __tablename__ = "proposals"

    regrade_id: Mapped[int] = mapped_column(ForeignKey(Regrade.id, ondelete="CASCADE"), primary_key=True)
    submission_id: Mapped[SubmissionId] = mapped_column(primary_key=True, index=True)
    state: Mapped[Literal["waiting", "graded", "unfit"]] = mapped_column(String)
