"""OAuth, webhooks, reactors, and searching for players."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.add_column("tokens", sa.Column("app", sa.Text))
    if op.get_bind().dialect.name == "postgresql":
        op.execute('CREATE INDEX ix_accounts_name_prefix ON accounts (name_key COLLATE "C")')
    op.create_table(
        "app_grants",
        sa.Column("code_hash", sa.Text, primary_key=True),
        sa.Column("client_id", sa.Text, nullable=False),
        sa.Column("app", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("expires_at", time, nullable=False, index=True),
        sa.Column("redirect_uri", sa.Text),
        sa.Column("code_challenge", sa.Text),
        sa.Column("user_code", sa.Text, unique=True),
        sa.Column("polled_at", time),
        sa.Column("is_approved", sa.Boolean),
        sa.Column("account_id", sa.Text),
        sa.Column("token_id", sa.Text),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("account_id", sa.Text, nullable=False, index=True),
        sa.Column("token_id", sa.Text),
        sa.Column("request_id", sa.Text),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("topics", sa.Text, nullable=False),
        sa.Column("created_at", time, nullable=False),
        sa.Column("after_position", sa.BigInteger, nullable=False),
        sa.Column("due_at", time, index=True),
        sa.Column("busy_until", time, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("off_reason", sa.Text),
    )
    op.create_table(
        "webhook_deliveries",
        sa.Column("webhook_id", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("created_at", time, nullable=False),
        sa.Column("due_at", time),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("attempted_at", time),
        sa.Column("status_code", sa.Integer),
        sa.Column("problem", sa.Text),
        sa.Index("ix_webhook_deliveries_due", "webhook_id", "due_at"),
    )
    op.create_table(
        "reactor_cursors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("match_id", sa.Text),
        sa.Column("version", sa.BigInteger),
    )
