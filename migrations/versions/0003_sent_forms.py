"""Adds the table by which a form that is sent twice is acted on once."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("is_finished", sa.Boolean, nullable=False),
        sa.Column("location", sa.String),
        sa.Column("sign_in_hash", sa.String),
        sa.PrimaryKeyConstraint("key", name="pk_sent_forms"),
    )
