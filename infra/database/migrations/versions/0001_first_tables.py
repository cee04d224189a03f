"""Accounts, tokens, the secrets of matches, projection cursors and heartbeats."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.create_table(
        "accounts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("name_key", sa.Text, unique=True),
        sa.Column("password_hash", sa.Text),
        sa.Column("is_bot", sa.Boolean, nullable=False),
        sa.Column("created_at", time, nullable=False),
        sa.Column("banned_at", time),
        sa.Column("erased_at", time),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("account_id", sa.Text, sa.ForeignKey("accounts.id"), nullable=False, index=True),
        sa.Column("token_hash", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("created_at", time, nullable=False),
        sa.Column("expires_at", time),
    )
    op.create_table(
        "match_secrets",
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("seed", sa.Text, nullable=False),
        sa.Column("host_id", sa.Text, nullable=False),
        sa.Column("request_id", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("invitation_code", sa.Text, unique=True),
        sa.Column("rematch_of", sa.Text, unique=True),
        sa.UniqueConstraint("host_id", "request_id"),
    )
    op.create_table(
        "projection_cursors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "heartbeats",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("up_since", time, nullable=False),
        sa.Column("last_seen", time, nullable=False),
    )
