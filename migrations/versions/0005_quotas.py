"""Counts what learners and addresses store. Work that is there already is not counted, so nobody starts out full."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "storage_use",
        sa.Column("learner_id", sa.Integer, nullable=False),
        sa.Column("used", sa.BigInteger, nullable=False),
        sa.Column("reserved", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", name="pk_storage_use"),
        sa.ForeignKeyConstraint(["learner_id"], ["learners.id"], name="fk_storage_use_learner_id", ondelete="CASCADE"),
    )
    op.create_table(
        "quota_windows",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("used", sa.BigInteger, nullable=False),
        sa.Column("ends_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_quota_windows"),
    )
