"""Announcements, damaged matches, losses of the log, projections' bookmarks, and names as shown."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.create_table(
        "announcements",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("formats", sa.Text, nullable=False),
        sa.Column("last_seen", time, nullable=False),
    )
    op.create_table(
        "damaged_matches",
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("found_at", time, nullable=False),
        sa.Column("retired_at", time),
    )
    op.create_table(
        "log_losses",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("found_at", time, nullable=False),
    )
    op.create_table(
        "projection_bookmarks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("match_id", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
    )
    op.create_index("ix_accounts_name", "accounts", ["name"])
