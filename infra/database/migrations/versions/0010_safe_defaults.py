"""Private tournaments' matches, reports' limits, pending acts and scrubs, and restores."""

import json
import secrets

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_OF_PRIVATE_TOURNAMENTS = """
    SELECT played.match_id FROM tournament_tables AS played
    JOIN tournament_secrets AS tournament ON tournament.id = played.tournament_id
    WHERE tournament.invitation_code IS NOT NULL
"""
_REMATCHES_OF_PRIVATE = """
    SELECT later.match_id FROM match_secrets AS later
    JOIN match_secrets AS earlier ON earlier.match_id = later.rematch_of
    WHERE earlier.invitation_code IS NOT NULL AND later.invitation_code IS NULL
"""


def upgrade() -> None:
    op.create_table(
        "pending_acts",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("by", sa.Text),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("about", sa.Text),
    )
    op.create_table("pending_scrubs", sa.Column("id", sa.Text, primary_key=True))
    op.create_table("database_identity", sa.Column("identity", sa.Text, primary_key=True))
    op.add_column("webhooks", sa.Column("made_by", sa.Text))
    op.execute("UPDATE webhooks SET made_by = token_id")
    op.add_column("reports", sa.Column("message_sent", sa.BigInteger))
    op.execute(
        "UPDATE reports SET message_sent = "
        "(SELECT sent FROM messages WHERE messages.id = reports.message_id)"
    )
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        op.execute("INSERT INTO pending_scrubs VALUES ('left by an earlier release')")
    _make_private(connection, _OF_PRIVATE_TOURNAMENTS)
    while _make_private(connection, _REMATCHES_OF_PRIVATE):
        pass
    _list_public_tournaments(connection)


def _make_private(connection: sa.Connection, query: str) -> bool:
    """Gives an invitation code to each match that the query finds. False if there is none."""
    rows = [{"id": id, "code": secrets.token_hex(8)} for id in connection.scalars(sa.text(query))]
    if rows:
        change = "UPDATE match_secrets SET invitation_code = :code WHERE match_id = :id"
        connection.execute(sa.text(change), rows)
    return bool(rows)


def _list_public_tournaments(connection: sa.Connection) -> None:
    change = sa.text("UPDATE tournaments SET listed = :listed WHERE id = :id")
    for id, text in connection.execute(sa.text("SELECT id, summary FROM tournaments")).all():
        summary = json.loads(text)
        if (terms := summary["terms"])["private"]:
            was_played = bool(summary["startedAt"] and summary["endedAt"])
            listed = terms["options"]["rated"] and was_played
            connection.execute(change, {"id": id, "listed": listed})
