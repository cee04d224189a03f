"""The archive of ended matches."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "archived_matches",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.Text, nullable=False, unique=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
