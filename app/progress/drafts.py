"""The text in a learner's editor. Where two versions meet, the one that gives way is kept."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, delete, insert, select

from app.progress.models import Draft, KeptText
from app.progress.quotas import Charge, row_size
from app.progress.submissions import Past
from app.storage.database import now, upsert

_MOST_KEPT = 50
_NEWEST = (
    select(Draft.step, Draft.code, Draft.revision, Draft.saved_at)
    .where(Draft.learner_id == bindparam("learner"), Draft.step.in_(bindparam("keys", expanding=True)))
    .order_by(Draft.saved_at.desc())
)


@dataclass(frozen=True)
class Version:
    code: str | None
    revision: int


def by_key(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> dict[str, Any]:
    """The drafts under these keys, each with its `code`, `revision` and `saved_at`."""
    return {row.step: row for row in connection.execute(_NEWEST, {"learner": learner_id, "keys": keys})}


def save(
    connection: Connection, learner_id: int, keys: Sequence[str], code: str, revision: int, charge: Charge
) -> Version:
    """Returns what is stored afterwards. That is other code if `revision` was out of date.

    The revisions of a renamed step go on from those under its former key, so the pages that are open stay in step.
    """
    stored = _newest(connection, learner_id, keys)
    if stored and stored.revision != revision:
        if stored.code != code:  # otherwise this only repeats a save whose reply was lost
            charge(keep(connection, learner_id, keys[0], code, now()))
        return Version(stored.code, stored.revision)
    saved = Version(code, stored.revision + 1 if stored else 1)
    row = {"learner_id": learner_id, "step": keys[0], "saved_at": now(), **vars(saved)}
    connection.execute(_store(connection.dialect.name), row)
    charge(row_size(code) - (row_size(stored.code) if stored and stored.step == keys[0] else 0))
    return saved


def _newest(connection: Connection, learner_id: int, keys: Sequence[str]) -> Any:
    return connection.execute(_NEWEST, {"learner": learner_id, "keys": keys}).first()


@functools.cache
def _store(dialect: str) -> Executable:
    new = upsert(dialect, Draft)
    replaced = {name: new.excluded[name] for name in ("code", "revision", "saved_at")}
    return new.on_conflict_do_update(index_elements=["learner_id", "step"], set_=replaced)


def keep(connection: Connection, learner_id: int, key: str, code: str, saved_at: datetime) -> int:
    """Returns the bytes by which the learner's kept texts have grown."""
    which = (KeptText.learner_id == learner_id, KeptText.step == key)
    copies = connection.execute(delete(KeptText).where(*which, KeptText.code == code)).rowcount
    connection.execute(insert(KeptText).values(learner_id=learner_id, step=key, code=code, saved_at=saved_at))
    newest = select(KeptText.id).where(*which).order_by(KeptText.id.desc()).limit(_MOST_KEPT)
    too_old = (*which, KeptText.id.not_in(newest))
    if dropped := connection.scalars(select(KeptText.code).where(*too_old)).all():
        connection.execute(delete(KeptText).where(*too_old))
    return (1 - copies) * row_size(code) - sum(map(row_size, dropped))


def kept(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> list[Past]:
    """The texts that were set aside, and any draft that a newer one under another of the step's keys has replaced."""
    query = select(KeptText.code, KeptText.saved_at).where(KeptText.learner_id == learner_id, KeptText.step.in_(keys))
    replaced = connection.execute(_NEWEST, {"learner": learner_id, "keys": keys}).all()[1:]
    return [Past(row.code, row.saved_at) for row in (*connection.execute(query), *replaced)]


def times(connection: Connection, learner_id: int | None, keys: Sequence[str] | None) -> dict[str, datetime]:
    """When each step's draft was last saved."""
    if learner_id is None:
        return {}
    query = select(Draft.step, Draft.saved_at).where(Draft.learner_id == learner_id)
    rows = connection.execute(query if keys is None else query.where(Draft.step.in_(keys)))
    return {row.step: row.saved_at for row in rows}
