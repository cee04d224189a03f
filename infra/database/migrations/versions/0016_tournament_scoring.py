"""Tournaments' second scoring, entry conditions, edits, rounds started by hand, and noted bans."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_NEW_TERMS = {
    "scoringVersion": 1,
    "conditions": dict.fromkeys(["entrants", "minRatedMatches", "minRating", "maxRating"])
    | {"entrants": "ANY"},
    "manualRounds": False,
}
_JOININGS_AND_MISSES = """
    SELECT originator_id, state FROM tournament_events
    WHERE topic IN ('tournament-joined.1', 'entrant-missed-match.1') ORDER BY position
"""


def upgrade() -> None:
    op.add_column(
        "tournament_standings",
        sa.Column("is_disqualified", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.add_column("tournament_standings", sa.Column("missed_match_id", sa.Text))
    for name in ("forfeit_winners", "removed", "cancelled_tables"):
        column = sa.Column(name, sa.Text, nullable=False, server_default="")
        op.add_column("tournament_rounds", column)
    _extend_summaries(op.get_bind())
    _note_missed_matches(op.get_bind())


def _extend_summaries(connection: sa.Connection) -> None:
    change = sa.text("UPDATE tournaments SET summary = :text WHERE id = :id")
    for id, text in connection.execute(sa.text("SELECT id, summary FROM tournaments")).all():
        summary = json.loads(text) | {"awaitsOrganizer": False}
        summary["terms"] |= _NEW_TERMS
        connection.execute(change, {"id": id, "text": json.dumps(summary, separators=(",", ":"))})


def _note_missed_matches(connection: sa.Connection) -> None:
    last = {}
    for id, state in connection.execute(sa.text(_JOININGS_AND_MISSES)):
        event = json.loads(bytes(state))
        last[id, event["player"]] = event.get("match_id")
    change = sa.text(
        "UPDATE tournament_standings SET missed_match_id = :match_id "
        "WHERE tournament_id = :id AND player_id = :player"
    )
    for (id, player), match_id in last.items():
        if match_id:
            connection.execute(change, {"id": id, "player": player, "match_id": match_id})
