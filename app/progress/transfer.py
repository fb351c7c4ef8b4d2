"""All of one learner's work at once: moved into an account, or taken home."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Executable, delete, select, tuple_, update

from app.progress import drafts, quotas, standings
from app.progress.models import Draft, KeptText, Mark, Reveal, Submission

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
    quotas.hand_over(connection, guest, account)
    return any(moved)


def export(connection: Connection, learner_id: int | None) -> Tables:
    """A mark's hash and parts are withheld: either would tell which answer to a quiz is right."""
    marks = (
        select(Submission.id, Submission.step, Submission.answer, Submission.arrived_at)
        .add_columns(Mark.score, Mark.feedback, Mark.symptom, Mark.given_at)
        .join_from(Submission, Mark)
        .where(Submission.learner_id == learner_id)
        .order_by(Submission.id, Mark.id)
    )
    attempts: dict[int, dict[str, object]] = {}
    former = []
    for id, step, answer, arrived_at, score, feedback, symptom, given_at in connection.execute(marks).all():
        which = {"step": step, "arrived_at": _plain(arrived_at)}
        if id in attempts:
            former.append({**which, "score": attempts[id]["score"], "replaced_at": _plain(given_at)})
        attempts[id] = {**which, "answer": answer, "score": score, "feedback": feedback, "symptom": symptom}
    rest = {
        table.__tablename__: select(table).where(table.learner_id == learner_id) for table in (Draft, KeptText, Reveal)
    }
    return {"attempts": list(attempts.values()), **as_json(connection, rest), "former_verdicts": former}


def as_json(connection: Connection, queries: Mapping[str, Executable]) -> Tables:
    return {
        table: [
            {name: _plain(value) for name, value in row.items() if name not in _INTERNAL}
            for row in connection.execute(query).mappings()
        ]
        for table, query in queries.items()
    }


def _plain(value: object) -> object:
    return value.replace(tzinfo=UTC).isoformat() if isinstance(value, datetime) else value
