"""All of one learner's work at once: moved into an account, or taken home."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Executable, delete, func, select, tuple_, update
from sqlalchemy.orm import aliased

from app.progress import drafts, standings
from app.progress.models import Draft, KeptText, Mark, Reveal, Submission
from app.progress.submissions import IS_NEWEST_MARK

Tables = dict[str, list[dict[str, object]]]

_INTERNAL = ("id", "learner_id")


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
    return any(moved)


def export(connection: Connection, learner_id: int | None) -> Tables:
    """A mark's hash and parts are withheld: either would tell which answer to a quiz is right."""
    theirs, later = Submission.learner_id == learner_id, aliased(Mark)
    marked = select(Submission.step, Submission.arrived_at, Mark.score).join_from(Submission, Mark).where(theirs)
    replaces = later.submission_id == Mark.submission_id, later.id > Mark.id
    replaced_at = select(func.min(later.given_at)).where(*replaces).scalar_subquery().label("replaced_at")
    queries: dict[str, Executable] = {
        "attempts": marked.add_columns(Submission.answer, Mark.feedback, Mark.symptom).where(IS_NEWEST_MARK),
        **{
            table.__tablename__: select(table).where(table.learner_id == learner_id)
            for table in (Draft, KeptText, Reveal)
        },
        "former_verdicts": marked.add_columns(replaced_at).where(~IS_NEWEST_MARK),
    }
    return as_json(connection, queries)


def as_json(connection: Connection, queries: Mapping[str, Executable]) -> Tables:
    def plain(value: object) -> object:
        return value.replace(tzinfo=UTC).isoformat() if isinstance(value, datetime) else value

    return {
        table: [
            {name: plain(value) for name, value in row.items() if name not in _INTERNAL}
            for row in connection.execute(query).mappings()
        ]
        for table, query in queries.items()
    }
