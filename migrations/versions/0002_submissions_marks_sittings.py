"""Splits attempts into submissions and marks, and gives each student a sitting in each assignment.

Until now all of a student's attempts counted in an assignment, whenever they were made. So each is entered in the new
sittings, and no grade changes. The old content hashes are kept: they match no step, so every mark is due for a regrade.
Regrades that were neither applied nor discarded are dropped, as their verdicts are of the old release too.
"""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_VERDICT = "content_hash, score, feedback, symptom"
# The kind of step was not noted, so the shape of the answer stands in for it. JSON's first character tells the shape.
_SHAPE = """
    CASE substr(CAST(answer AS text), 1, 1)
        WHEN '"' THEN 'text' WHEN '[' THEN 'list' WHEN '{' THEN 'mapping' ELSE 'nothing'
    END
"""


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _table(name: str, key: list[str], *parts: sa.schema.SchemaItem, **options: Any) -> None:
    op.create_table(name, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), **options)


def _reference(table: str, column: str, to: str) -> sa.Column[int]:
    reference = sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Integer, reference, nullable=False)


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))


def _verdict() -> list[sa.schema.SchemaItem]:
    return [
        _required("content_hash", sa.String),
        sa.Column("score", sa.Double),
        sa.Column("parts", sa.JSON),
        sa.Column("feedback", sa.String),
        sa.Column("feedback_id", sa.String),
        sa.Column("symptom", sa.String),
    ]


def _filled(*tables: str) -> None:
    """PostgreSQL would otherwise plan the next statements for empty tables."""
    if op.get_bind().dialect.name == "postgresql":
        op.execute(f"ANALYZE {', '.join(tables)}")


def upgrade() -> None:
    # A submission keeps its attempt's id. The id of its present mark is that plus `offset`, past all former marks.
    offset = op.get_bind().scalar(sa.text("SELECT coalesce(max(id), 0) FROM former_verdicts"))
    _submissions()
    _marks(offset)
    _best_scores()
    _assignments()
    _sittings()
    _entries(offset)
    _former_students()
    _regrades()
    for table in ("extensions", "former_verdicts", "attempts"):
        op.drop_table(table)
    if op.get_bind().dialect.name == "postgresql":
        for table in ("submissions", "marks"):
            op.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def _submissions() -> None:
    _table(
        "submissions",
        ["id"],
        _required("id", sa.Integer),
        _reference("submissions", "learner_id", "learners"),
        _required("step", sa.String),
        _required("kind", sa.String),
        _required("answer", sa.JSON),
        _required("arrived_at", sa.DateTime),
        sa.Column("variant", sa.Integer),
        sa.Column("sitting_id", sa.Integer),
        sa.Column("request_key", sa.String),
    )
    columns = "id, learner_id, step, answer, arrived_at, request_key"
    op.execute(f"INSERT INTO submissions ({columns}, kind) SELECT {columns}, {_SHAPE} FROM attempts")
    _index("submissions", "learner_id", "step")


def _marks(offset: int) -> None:
    _table(
        "marks",
        ["id"],
        _required("id", sa.Integer),
        _reference("marks", "submission_id", "submissions"),
        _required("source", sa.String),
        sa.Column("given_by", sa.String),
        _required("given_at", sa.DateTime),
        sa.Column("assignment_id", sa.Integer),
        *_verdict(),
    )
    # The feedback was plain text, and becomes a JSON string.
    quoted = "json_quote(feedback)" if op.get_bind().dialect.name == "sqlite" else "CAST(to_json(feedback) AS text)"
    verdict = f"content_hash, score, CASE WHEN feedback IS NOT NULL THEN {quoted} END, symptom"
    # Each verdict was given when the one before it was replaced or, if it is the first, when the attempt arrived.
    op.execute(f"""
        INSERT INTO marks (id, submission_id, source, given_at, {_VERDICT})
        SELECT id, attempt_id, CASE WHEN since IS NULL THEN 'check' ELSE 'regrade' END,
            coalesce(since, (SELECT arrived_at FROM attempts WHERE attempts.id = attempt_id)), {verdict}
        FROM (
            SELECT *, lag(replaced_at) OVER (PARTITION BY attempt_id ORDER BY id) AS since FROM former_verdicts
        ) AS former
    """)
    op.execute(f"""
        INSERT INTO marks (id, submission_id, source, given_at, {_VERDICT})
        SELECT id + {offset}, id, CASE WHEN since IS NULL THEN 'check' ELSE 'regrade' END,
            coalesce(since, arrived_at), {verdict}
        FROM attempts LEFT JOIN (
            SELECT attempt_id, max(replaced_at) AS since FROM former_verdicts GROUP BY attempt_id
        ) AS former ON attempt_id = id
    """)
    _index("marks", "submission_id")
    _filled("submissions", "marks")


def _best_scores() -> None:
    _table(
        "best_scores",
        ["learner_id", "step", "kind"],
        _reference("best_scores", "learner_id", "learners"),
        _required("step", sa.String),
        _required("kind", sa.String),
        _required("score", sa.Double),
        _required("attempts", sa.Integer),
        _required("last_at", sa.DateTime),
        sqlite_with_rowid=False,
    )
    op.execute(f"""
        INSERT INTO best_scores (learner_id, step, kind, score, attempts, last_at)
        SELECT learner_id, step, {_SHAPE} AS kind, max(score), count(*), max(arrived_at)
        FROM attempts GROUP BY learner_id, step, kind
    """)
    _filled("best_scores")


def _assignments() -> None:
    with op.batch_alter_table("assignments", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.drop_column("regraded")
        table.add_column(sa.Column("graded", sa.Boolean))
        table.add_column(sa.Column("keys_are_final", sa.Boolean, nullable=False, server_default=sa.false()))


def _sittings() -> None:
    _table(
        "sittings",
        ["id"],
        _required("id", sa.Integer),
        _reference("sittings", "assignment_id", "assignments"),
        _reference("sittings", "learner_id", "learners"),
        _required("started_at", sa.DateTime),
        sa.Column("due_at", sa.DateTime),
        _required("extra_attempts", sa.Integer),
        sa.Column("inherits_until", sa.DateTime),
        sa.Column("changed_at", sa.DateTime),
        sa.UniqueConstraint("assignment_id", "learner_id", name="uq_sittings_assignment_id_learner_id"),
        sqlite_autoincrement=True,
    )
    # Removed students get theirs too, as their grades count again if they come back.
    statement = sa.text("""
        INSERT INTO sittings (assignment_id, learner_id, started_at, due_at, extra_attempts, inherits_until)
        SELECT assignments.id, members.learner_id, joined_at, extensions.due_at, coalesce(extra_attempts, 0), :now
        FROM assignments JOIN members ON members.class_id = assignments.class_id
        LEFT JOIN extensions ON assignment_id = assignments.id AND extensions.learner_id = members.learner_id
        ORDER BY assignments.id, members.learner_id
    """)
    op.execute(statement.bindparams(sa.bindparam("now", datetime.now(UTC).replace(tzinfo=None), sa.DateTime)))
    _index("sittings", "learner_id")


def _entries(offset: int) -> None:
    _table(
        "entries",
        ["sitting_id", "step", "score", "submission_id"],
        _reference("entries", "sitting_id", "sittings"),
        _required("step", sa.String),
        _required("score", sa.Double),
        _reference("entries", "submission_id", "submissions"),
        _required("arrived_at", sa.DateTime),
        _required("mark_id", sa.Integer),
        sa.Column("regraded_with", sa.String),
        sqlite_with_rowid=False,
    )
    _table(
        "sitting_reveals",
        ["sitting_id", "step", "what"],
        _reference("sitting_reveals", "sitting_id", "sittings"),
        _required("step", sa.String),
        _required("what", sa.String),
        _required("at", sa.DateTime),
        sqlite_with_rowid=False,
    )
    _list_assigned_steps()
    _filled("sittings", "assigned_steps")
    # CROSS JOIN makes SQLite join in the order written.
    work_in = """
        sittings CROSS JOIN assigned_steps CROSS JOIN {} AS work
        WHERE assigned_steps.assignment_id = sittings.assignment_id
            AND work.learner_id = sittings.learner_id AND work.step = assigned_steps.step
    """
    op.execute(f"""
        INSERT INTO entries (sitting_id, submission_id, mark_id, step, arrived_at, score)
        SELECT sittings.id, work.id, work.id + {offset}, work.step, arrived_at, score FROM {work_in.format("attempts")}
    """)
    op.execute(f"""
        INSERT INTO sitting_reveals (sitting_id, step, what, at)
        SELECT sittings.id, work.step, what, at FROM {work_in.format("reveals")}
    """)
    op.drop_table("assigned_steps")
    op.create_index("ix_entries_submission_id_sitting_id", "entries", ["submission_id", "sitting_id"], unique=True)
    _filled("entries", "sitting_reveals")


def _list_assigned_steps() -> None:
    """For each assignment, the keys that it has fixed and those of any other step of its lesson that was tried."""
    connection, tried = op.get_bind(), defaultdict(set)
    for key in connection.scalars(sa.text("SELECT step FROM best_scores UNION SELECT step FROM reveals")):
        tried[key.rpartition("/")[0]].add(key)
    assignments = connection.execute(sa.text("SELECT id, lesson, steps FROM assignments").columns(steps=sa.JSON)).all()
    rows = [
        {"assignment_id": id, "step": key}
        for id, lesson, steps in assignments
        for key in tried[lesson] | {key for fixed in steps for key in fixed["keys"]}
    ]
    columns = sa.Column("assignment_id", sa.Integer, primary_key=True), sa.Column("step", sa.String, primary_key=True)
    op.bulk_insert(op.create_table("assigned_steps", *columns), rows)


def _former_students() -> None:
    _table(
        "former_students",
        ["id"],
        _required("id", sa.Integer),
        _reference("former_students", "class_id", "classes"),
        _required("name", sa.String),
        sqlite_autoincrement=True,
    )
    _index("former_students", "class_id")
    _table(
        "kept_grades",
        ["former_student_id", "assignment_id"],
        _reference("kept_grades", "former_student_id", "former_students"),
        _reference("kept_grades", "assignment_id", "assignments"),
        _required("points", sa.Double),
    )
    _index("kept_grades", "assignment_id")


def _regrades() -> None:
    op.drop_table("proposals")
    op.execute("DELETE FROM regrades")
    _table(
        "proposals",
        ["regrade_id", "submission_id"],
        _reference("proposals", "regrade_id", "regrades"),
        _reference("proposals", "submission_id", "submissions"),
        _required("state", sa.String),
        *_verdict(),
    )
    _index("proposals", "submission_id")
