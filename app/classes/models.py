"""Classes and their members."""

from datetime import datetime
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from app.accounts.models import Learner, LearnerId
from app.storage.database import Model

# These ids appear in addresses, so a page left open must never reach a later row with the same one.
FRESH_IDS = {"sqlite_autoincrement": True}


class Class(Model):
    __tablename__ = "classes"
    __table_args__ = (FRESH_IDS,)

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey(Learner.id, ondelete="RESTRICT"), index=True)
    name: Mapped[str]
    time_zone: Mapped[str]
    join_code: Mapped[str | None] = mapped_column(unique=True)
    """None while joining is closed."""
    archived: Mapped[bool] = mapped_column(default=False)
    """The term is over: its students, assignments and grades are frozen."""


ClassId = Annotated[int, mapped_column(ForeignKey(Class.id, ondelete="CASCADE"))]


class Member(Model):
    __tablename__ = "members"

    class_id: Mapped[ClassId] = mapped_column(primary_key=True)
    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True, index=True)
    name: Mapped[str]
    number: Mapped[str] = mapped_column(default="")
    """The registrar's id for the student. Like `email`, it comes only from the teacher."""
    email: Mapped[str] = mapped_column(default="")
    joined_at: Mapped[datetime]
    on_roster: Mapped[bool] = mapped_column(default=False)
    """Whether the teacher has said who this is. If not, the name is the student's own word."""
    state: Mapped[Literal["in", "waiting", "removed"]] = mapped_column(String, default="in")
    """A removed member's row stays, so that a later roster finds their account again."""
    roster_username: Mapped[str] = mapped_column(default="", server_default="")
    """The username that the roster gives, which the account may not have been able to get."""
    takeover: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """If they took a roster's place with an account of their own, what it takes to undo that."""


IS_IN = Member.state == "in"
