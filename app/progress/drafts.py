"""The text in a learner's editor. Where two versions meet, the one that gives way is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from app.progress import submissions
from app.progress.models import Draft, KeptText
from app.progress.submissions import Past
from app.storage.database import now

_MOST_KEPT = 20


@dataclass(frozen=True)
class Version:
    code: str | None
    revision: int


def current(connection: Connection, learner_id: int | None, keys: Sequence[str], *, latest: bool = False) -> Version:
    """The draft or else the last attempt, with the revision on which the next save builds.

    With `latest`, a newer attempt wins. Not so in the step's own editor: a stale tab's check would replace the draft.
    """
    if learner_id is None:
        return Version(None, 0)
    query = select(Draft.step, Draft.code, Draft.revision, Draft.saved_at)
    rows = connection.execute(query.where(Draft.learner_id == learner_id, Draft.step.in_(keys))).all()
    texts = [Past(row.code, row.saved_at) for row in rows]
    if latest or not texts:
        texts += submissions.history(connection, learner_id, keys, 1)
    newest = max((text for text in texts if isinstance(text.answer, str)), key=lambda text: text.at, default=None)
    revision = next((row.revision for row in rows if row.step == keys[0]), 0)
    return Version(str(newest.answer) if newest else None, revision)


def save(
    connection: Connection, learner_id: int, key: str, code: str, revision: int, *, keep_replaced: bool
) -> Version:
    """Returns what is stored afterwards. That is other code if `revision` was out of date."""
    which = (Draft.learner_id == learner_id, Draft.step == key)
    stored = connection.execute(select(Draft.code, Draft.revision, Draft.saved_at).where(*which)).first()
    if stored is None:
        connection.execute(insert(Draft).values(learner_id=learner_id, step=key, code=code, revision=1, saved_at=now()))
        return Version(code, 1)
    if stored.revision != revision:
        if stored.code != code:  # else this only repeats a save whose reply was lost
            keep(connection, learner_id, key, code, now())
        return Version(stored.code, stored.revision)
    if keep_replaced:
        keep(connection, learner_id, key, stored.code, stored.saved_at)
    connection.execute(update(Draft).where(*which).values(code=code, revision=revision + 1, saved_at=now()))
    return Version(code, revision + 1)


def keep(connection: Connection, learner_id: int, key: str, code: str, saved_at: datetime) -> None:
    which = (KeptText.learner_id == learner_id, KeptText.step == key)
    connection.execute(delete(KeptText).where(*which, KeptText.code == code))
    connection.execute(insert(KeptText).values(learner_id=learner_id, step=key, code=code, saved_at=saved_at))
    newest = select(KeptText.id).where(*which).order_by(KeptText.id.desc()).limit(_MOST_KEPT)
    connection.execute(delete(KeptText).where(*which, KeptText.id.not_in(newest)))


def kept(connection: Connection, learner_id: int | None, keys: Sequence[str]) -> list[Past]:
    query = select(KeptText.code, KeptText.saved_at).where(KeptText.learner_id == learner_id, KeptText.step.in_(keys))
    return [Past(*row) for row in connection.execute(query)]


def times(connection: Connection, learner_id: int | None, keys: Sequence[str] | None) -> dict[str, datetime]:
    """When each step's draft was last saved."""
    if learner_id is None:
        return {}
    query = select(Draft.step, Draft.saved_at).where(Draft.learner_id == learner_id)
    rows = connection.execute(query if keys is None else query.where(Draft.step.in_(keys)))
    return {row.step: row.saved_at for row in rows}
