"""Moderation, chat, blocks, look-alike names, recovery, and requests that are safe to repeat."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.add_column("accounts", sa.Column("shown_skeleton", sa.Text, index=True))
    op.add_column("accounts", sa.Column("key_skeleton", sa.Text, index=True))
    op.add_column("accounts", sa.Column("renames_refill_at", time))
    op.add_column("accounts", sa.Column("recovery_hash", sa.Text))
    op.execute("UPDATE accounts SET shown_skeleton = '', key_skeleton = '' WHERE name IS NULL")
    op.create_table(
        "request_secrets",
        sa.Column("secret_hash", sa.Text, primary_key=True),
        sa.Column("account_id", sa.Text, nullable=False),
        sa.Column("salt", sa.Text, nullable=False),
        sa.Column("expires_at", time, nullable=False),
    )
    op.create_table(
        "blocks",
        sa.Column("blocker_id", sa.Text, primary_key=True),
        sa.Column("blocked_id", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("match_id", sa.Text, nullable=False),
        sa.Column("sent", sa.BigInteger, nullable=False, index=True),
        sa.Column("author_id", sa.Text, nullable=False),
        sa.Column("request_id", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.UniqueConstraint("match_id", "sent"),
        sa.UniqueConstraint("author_id", "request_id"),
    )
    op.create_table(
        "reports",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("filed", sa.BigInteger, nullable=False, index=True),
        sa.Column("reporter_id", sa.Text, nullable=False, index=True),
        sa.Column("player_id", sa.Text, nullable=False),
        sa.Column("match_id", sa.Text),
        sa.Column("message_id", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_table(
        "moderation_events",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("originator_id", sa.Text, nullable=False),
        sa.Column("originator_version", sa.BigInteger, nullable=False),
        sa.Column("topic", sa.Text, nullable=False, index=True),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("originator_id", "originator_version"),
    )
    op.create_table(
        "moderation_reasons",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("player_id", sa.Text, index=True),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_table(
        "rule_changes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("after_match_id", sa.Text),
        sa.Column("after_position", sa.BigInteger, nullable=False),
    )
