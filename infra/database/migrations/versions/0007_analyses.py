"""The analyses of finished matches."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("method_version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("head", sa.Text, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
