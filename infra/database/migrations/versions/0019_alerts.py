"""Push subscriptions and their key, amendments, and the name that a moderator has replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("former_name_key", sa.Text))
    op.create_index("ix_accounts_former_name_key", "accounts", ["former_name_key"])
    op.add_column("webhooks", sa.Column("push_key", sa.Text))
    op.create_table(
        "vapid_key",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("private_key", sa.Text, nullable=False),
    )
    op.create_table(
        "amendments",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("match_id", sa.Text),
    )
