"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "tournament_events",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("originator_id", sa.Text, nullable=False),
        sa.Column("originator_version", sa.BigInteger, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("originator_id", "originator_version"),
    )
    op.create_table(
        "tournament_secrets",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("seed", sa.Text, nullable=False),
        sa.Column("organizer_id", sa.Text, nullable=False),
        sa.Column("request_id", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("invitation_code", sa.Text),
        sa.UniqueConstraint("organizer_id", "request_id"),
    )
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("created", sa.BigInteger, nullable=False, index=True),
        sa.Column("status", sa.Text, nullable=False, index=True),
        sa.Column("organizer_id", sa.Text, nullable=False, index=True),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), index=True),
        sa.Column("summary", sa.Text, nullable=False),
    )
    op.create_table(
        "tournament_standings",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, primary_key=True, index=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("opponents_score", sa.Double, nullable=False),
        sa.Column("points", sa.Integer, nullable=False),
    )
    op.create_table(
        "tournament_rounds",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("tables", sa.Integer, nullable=False),
        sa.Column("byes", sa.Text, nullable=False),
    )
    op.create_table(
        "tournament_tables",
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.Text, nullable=False, unique=True),
        sa.Column("ending", sa.Text, index=True),
    )
