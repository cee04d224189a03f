"""Voids in a table, one rule of rating for all history, and a search by the words of names."""

import sqlalchemy as sa
from alembic import op

from infra.accounts.names import name_parts

revision = "0013"
down_revision = "0012"

_PLAIN_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_IS_CLOSED = sa.text("banned_at IS NOT NULL OR erased_at IS NOT NULL")
_NO_LONGER_PROJECTED = (
    "history_seats",
    "match_totals",
    "score_census",
    "seat_summaries",
    "void_results",
)
_VOIDS = """
    INSERT INTO voids
    SELECT originator_id, position, topic = 'match-voided.1' FROM moderation_events
    WHERE position IN (
        SELECT max(position) FROM moderation_events
        WHERE topic IN ('match-voided.1', 'match-restored.1') GROUP BY originator_id
    )
"""


def upgrade() -> None:
    op.drop_table("rule_changes")
    for table in _NO_LONGER_PROJECTED:
        op.execute(f"DROP TABLE IF EXISTS {table}")
    op.create_table(
        "voids",
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False, index=True),
        sa.Column("is_void", sa.Boolean, nullable=False),
    )
    op.execute(_VOIDS)
    op.create_table(
        "pending_listings",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, nullable=False),
    )
    op.create_table(
        "wanted_opponents",
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("player_id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("asked_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.add_column("accounts", sa.Column("bot_since", sa.DateTime(timezone=True)))
    op.add_column("reports", sa.Column("match_ids", sa.Text))
    op.create_index(
        "ix_accounts_closed",
        "accounts",
        ["id"],
        sqlite_where=_IS_CLOSED,
        postgresql_where=_IS_CLOSED,
    )
    op.create_index("ix_tournaments_listed", "tournaments", ["listed", "created", "id"])
    op.create_index(
        "ix_tournaments_listed_by_status", "tournaments", ["listed", "status", "created", "id"]
    )
    _index_names()


def _index_names() -> None:
    op.execute("DROP INDEX IF EXISTS ix_accounts_name_prefix")
    table = op.create_table(
        "name_parts",
        sa.Column("part", _PLAIN_TEXT, primary_key=True),
        sa.Column("word", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("account_id", _PLAIN_TEXT, primary_key=True, index=True),
    )
    named = op.get_bind().execute(sa.text("SELECT id, name FROM accounts WHERE name IS NOT NULL"))
    rows = [
        {"part": part, "word": word, "account_id": id}
        for id, name in named
        for word, part in enumerate(name_parts(name))
    ]
    op.bulk_insert(table, rows)
