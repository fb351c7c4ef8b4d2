"""Remembers which forms have been sent, so that one that arrives twice is acted on once."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select, update

from app.accounts.models import SentForm
from app.storage.database import Database, insert_unless_there, now

_ABANDONED = timedelta(seconds=60)
"""A request that has not finished with its form after this long has died."""
_POLL_SECONDS = 0.05

SIGNED_OUT = "signed out"


@dataclass(frozen=True)
class Outcome:
    location: str | None
    """Where the browser was sent. It is None if the reply was a page."""
    sign_in_hash: str | None
    """The token hash of the sign-in that the form began, or `SIGNED_OUT`. It is None if the visitor stayed."""


def claim(database: Database, key: str) -> bool:
    """Whether this request is the one that acts on the form. It must then call `finish` or `release`."""
    with database.write() as connection:
        dead = SentForm.key == key, ~SentForm.is_finished, SentForm.at < now() - _ABANDONED
        connection.execute(delete(SentForm).where(*dead))
        new = {"key": key, "at": now(), "is_finished": False}
        statement = insert_unless_there(connection.dialect.name, SentForm)
        return connection.execute(statement, new, execution_options={"preserve_rowcount": True}).rowcount == 1


def finish(database: Database, key: str, outcome: Outcome) -> None:
    with database.write() as connection:
        connection.execute(update(SentForm).where(SentForm.key == key).values(is_finished=True, **vars(outcome)))


def release(database: Database, key: str) -> None:
    """Forgets the form, so that it is acted on if it comes again."""
    with database.write() as connection:
        connection.execute(delete(SentForm).where(SentForm.key == key))


def outcome_of(database: Database, key: str) -> Outcome | None:
    """Waits if another request is still acting on the form. None if nothing has come of it."""
    while True:
        with database.read() as connection:
            row = connection.execute(select(SentForm).where(SentForm.key == key)).first()
        if row and row.is_finished:
            return Outcome(row.location, row.sign_in_hash)
        if row is None or row.at < now() - _ABANDONED:
            return None
        time.sleep(_POLL_SECONDS)
