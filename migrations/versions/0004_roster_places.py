"""Keeps the username that a roster gives, and what it takes to free a place that the wrong account has taken."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("members", sa.Column("roster_username", sa.String, nullable=False, server_default=""))
    op.add_column("members", sa.Column("takeover", sa.JSON))
