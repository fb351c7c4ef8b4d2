"""The hints and solutions that a learner has opened."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from app.progress.models import Reveal
from app.storage.database import insert_unless_there, now

SOLUTION = "solution"


def seen(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> Sequence[Any]:
    """Each row has a key, and what was opened there."""
    query = select(Reveal.step, Reveal.what).where(Reveal.learner_id == learner_id, Reveal.step.in_(keys))
    return connection.execute(query).all()


def record(connection: Connection, learner_id: int, key: str, what: str) -> bool:
    """Only the first time counts. Says whether this was it."""
    row = {"learner_id": learner_id, "step": key, "what": what, "at": now()}
    statement = insert_unless_there(connection.dialect.name, Reveal)
    return connection.execute(statement, row, execution_options={"preserve_rowcount": True}).rowcount == 1
