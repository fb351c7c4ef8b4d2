"""Moves all of a guest's work into an account."""

from typing import Any

from sqlalchemy import Connection, delete, select, tuple_, update

from app.progress import drafts, quotas, standings
from app.progress.models import Draft, KeptText, Reveal, Submission


def hand_over(connection: Connection, guest: int, account: int) -> bool:
    """Says whether the guest had any work. Of two drafts for one step, the newer is used and the older is kept."""
    rows = connection.execute(select(Draft).where(Draft.learner_id.in_([guest, account])).order_by(Draft.saved_at))
    older: dict[str, Any] = {}
    for newer in rows.all():
        if (loser := older.setdefault(newer.step, newer)) is newer:
            continue
        if loser.code != newer.code:
            drafts.keep(connection, account, loser.step, loser.code, loser.saved_at)
        connection.execute(delete(Draft).where(Draft.learner_id == loser.learner_id, Draft.step == loser.step))
        # Past both revisions, so that no open page takes this draft for the one it knows.
        revision = max(loser.revision, newer.revision) + 1
        which = (Draft.learner_id == newer.learner_id, Draft.step == newer.step)
        connection.execute(update(Draft).where(*which).values(revision=revision))

    seen = select(Reveal.step, Reveal.what).where(Reveal.learner_id == account)
    connection.execute(delete(Reveal).where(Reveal.learner_id == guest, tuple_(Reveal.step, Reveal.what).in_(seen)))
    steps = connection.scalars(select(Submission.step).where(Submission.learner_id == guest).distinct()).all()
    moved = [
        connection.execute(update(table).where(table.learner_id == guest).values(learner_id=account)).rowcount
        for table in (Submission, Draft, KeptText, Reveal)
    ]
    standings.refresh(connection, [(account, step) for step in steps])
    quotas.hand_over(connection, guest, account)
    return any(moved)
