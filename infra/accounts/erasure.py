"""Removing what is personal about a player, down to the bytes of a SQLite file."""

import re
from datetime import datetime
from typing import Final

from sqlalchemy import Connection, delete, exists, func, literal, or_, select, update

from domain.match.ids import PlayerId
from infra.accounts import rows
from infra.accounts.ways_in import Ended, end_ways_in
from infra.database import tables
from infra.database.scrubbing import scrub
from infra.database.tables import UtcDateTime, accounts
from infra.moderation.acts import ActKind, Acts, Attribution

_BLANK: Final = {
    **dict.fromkeys(("name", "name_key", "password_hash", "renames_refill_at", "origin")),
    "former_name_key": None,
    **dict.fromkeys(("shown_skeleton", "key_skeleton"), ""),
}
# The first column's text goes if the second has the player's id.
_TEXTS: Final = (
    (tables.match_secrets.c.title, tables.match_secrets.c.host_id),
    (tables.tournament_secrets.c.title, tables.tournament_secrets.c.organizer_id),
    (tables.pending_acts.c.reason, tables.pending_acts.c.about),
)
# A row goes if one of these columns has the player's id.
_PERSONAL: Final = {
    tables.messages: ["author_id"],
    tables.reports: ["player_id"],  # one outlives its reporter
    tables.blocks: ["blocker_id", "blocked_id"],
    tables.moderation_reasons: ["player_id"],
    tables.request_secrets: ["account_id"],
    tables.name_parts: ["account_id"],
}


def erase(connection: Connection, player_id: PlayerId, now: datetime) -> Ended:
    """Removes all that is personal about a player. The row stays, as events hold its id."""
    if connection.scalar(select(exists().where(tables.reports.c.player_id == player_id))):
        Acts.for_writing(connection).record(
            ActKind.LAPSE_REPORT, player_id, Attribution(None, now, "")
        )
    has_hooks = connection.scalar(select(exists().where(tables.webhooks.c.account_id == player_id)))
    ended = end_ways_in(connection, player_id, now)
    changed = [accounts, tables.webhooks] if has_hooks else [accounts]
    if _strike_name_from_reports(connection, player_id):
        changed.append(tables.reports)
    erased_at = func.coalesce(accounts.c.erased_at, literal(now, UtcDateTime))
    rows.change(connection, player_id, **_BLANK, erased_at=erased_at)
    for text, player in _TEXTS:
        blank = update(text.table).where(player == player_id, text.is_not(None))
        if connection.execute(blank, {text.name: None}).rowcount:
            changed.append(text.table)
    for table, columns in _PERSONAL.items():
        theirs = or_(*(table.c[name] == player_id for name in columns))
        if connection.execute(delete(table).where(theirs)).rowcount:
            changed.append(table)
    scrub(connection, set(changed))
    return ended


def _strike_name_from_reports(connection: Connection, reporter: PlayerId) -> bool:
    """Takes the words of a player's name out of the reasons that they gave. True if any had one."""
    report = tables.reports.c
    name = connection.scalar(select(accounts.c.name).where(accounts.c.id == reporter)) or ""
    words = "|".join(map(re.escape, name.split()))
    # A plural counts too, but only as the name is written: "Ada" is not in "adapt".
    spellings = re.compile(rf"(?<!\w)(?:(?:{words})\w{{0,2}}|(?i:{words}))(?!\w)")
    filed = connection.execute(
        select(report.id, report.reason).where(report.reporter_id == reporter)
    )
    naming = [(id, reason) for id, reason in filed if name and spellings.search(reason)]
    for id, reason in naming:
        change = update(tables.reports).where(report.id == id)
        connection.execute(change, {"reason": spellings.sub("…", reason)})
    return bool(naming)
