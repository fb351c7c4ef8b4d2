from datetime import datetime
from typing import Annotated, Literal

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from app.storage.database import Model

Role = Literal["learner", "teacher", "admin"]
"""A teacher runs their own classes. An admin can also open everybody else's."""


class Learner(Model):
    """An account or, without a username, a guest who has done something worth keeping."""

    __tablename__ = "learners"
    # An id is never used twice, so a request in flight cannot write to a deleted learner's successor.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str | None]
    username_key: Mapped[str | None] = mapped_column(unique=True)
    """The username without the differences that people do not see."""
    password_hash: Mapped[str | None]
    created_at: Mapped[datetime]
    role: Mapped[Role] = mapped_column(String, default="learner")
    disabled_at: Mapped[datetime | None]
    created_by: Mapped[int | None] = mapped_column(ForeignKey("learners.id", ondelete="SET NULL"), index=True)
    """The teacher whose roster made the account."""


LearnerId = Annotated[int, mapped_column(ForeignKey(Learner.id, ondelete="CASCADE"))]


class SignIn(Model):
    """Ties a browser's token to a learner. An ended one stays a while, for the requests still in flight."""

    __tablename__ = "sign_ins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    learner_id: Mapped[LearnerId] = mapped_column(index=True)
    expires_at: Mapped[datetime]


class Link(Model):
    """Lets whoever holds its token set the account's password, once."""

    __tablename__ = "links"

    learner_id: Mapped[LearnerId] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class Identity(Model):
    """Who the account is at an OpenID Connect provider."""

    __tablename__ = "identities"

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    learner_id: Mapped[LearnerId] = mapped_column(index=True)


class Try(Model):
    """A recent try at a password that has not proved right or, with an empty `username_key`, a sign-up."""

    __tablename__ = "tries"

    id: Mapped[int] = mapped_column(primary_key=True)
    username_key: Mapped[str]
    address: Mapped[str]
    at: Mapped[datetime] = mapped_column(index=True)


class SentForm(Model):
    """A form that has been acted on, or is being acted on now."""

    __tablename__ = "sent_forms"

    key: Mapped[str] = mapped_column(primary_key=True)
    """A keyed hash of the form's address and fields."""
    at: Mapped[datetime]
    is_finished: Mapped[bool]
    location: Mapped[str | None]
    sign_in_hash: Mapped[str | None]
