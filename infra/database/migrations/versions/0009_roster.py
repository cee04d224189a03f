"""The roster of running processes."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "roster",
        sa.Column("process", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("team", sa.Text),
        sa.Column("last_seen", sa.DateTime(timezone=True), nullable=False),
    )
