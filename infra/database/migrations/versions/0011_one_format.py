"""One roster for all processes, and the repairs of what release 1.0 left unfinished."""

import sqlalchemy as sa
from alembic import op

from infra.accounts.look_alikes import Skeletons

revision = "0011"
down_revision = "0010"

_HALF_ERASED = (
    "SELECT id FROM accounts WHERE name IS NULL AND (key_skeleton IS NULL OR key_skeleton <> '')"
)
_PERSONAL = (
    ("messages", "author_id"),
    ("reports", "player_id"),
    ("blocks", "blocker_id"),
    ("blocks", "blocked_id"),
    ("moderation_reasons", "player_id"),
    ("request_secrets", "account_id"),
    ("app_grants", "account_id"),
    ("webhooks", "account_id"),
)


def upgrade() -> None:
    op.drop_table("roster")
    op.create_table(
        "roster",
        sa.Column("process", sa.Text, primary_key=True),
        sa.Column("key", sa.Text),
        sa.Column("is_worker", sa.Boolean, nullable=False),
        sa.Column("last_seen", sa.DateTime(timezone=True), nullable=False),
    )
    op.execute(  # the service's time never goes back behind this
        "INSERT INTO roster SELECT name, NULL, false, last_seen FROM announcements "
        "ORDER BY last_seen DESC LIMIT 1"
    )
    op.drop_table("announcements")
    connection = op.get_bind()
    _complete_erasures()
    _add_skeletons(connection)


def _complete_erasures() -> None:
    """Release 1.0, running beside 1.1, erased only from the tables that it knew."""
    for table, column in _PERSONAL:
        op.execute(f"DELETE FROM {table} WHERE {column} IN ({_HALF_ERASED})")
    op.execute(f"UPDATE tournament_secrets SET title = NULL WHERE organizer_id IN ({_HALF_ERASED})")
    op.execute(
        "UPDATE accounts SET shown_skeleton = '', key_skeleton = '', recovery_hash = NULL, "
        f"renames_refill_at = NULL WHERE id IN ({_HALF_ERASED})"
    )


def _add_skeletons(connection: sa.Connection) -> None:
    lacking = connection.execute(
        sa.text("SELECT id, name FROM accounts WHERE key_skeleton IS NULL")
    )
    change = sa.text(
        "UPDATE accounts SET shown_skeleton = :shown_skeleton, key_skeleton = :key_skeleton "
        "WHERE id = :id"
    )
    if rows := [{"id": id, **Skeletons.of(name)._asdict()} for id, name in lacking]:
        connection.execute(change, rows)
