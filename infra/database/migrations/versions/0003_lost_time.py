"""How far each server has settled its moves, and when one has stalled."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.create_table(
        "move_lanes",
        sa.Column("process", sa.Text, primary_key=True),
        sa.Column("settled_until", time, nullable=False),
    )
    op.create_table(
        "stalls",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("began_at", time, nullable=False),
        sa.Column("ended_at", time, nullable=False),
    )
