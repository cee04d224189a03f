"""Who is offered a seat at a match: at an arranged table, or in a rematch.

Lists, news, webhooks, blocks and visibility all go by an `Invitation`, and so treat the two alike.
"""

from datetime import datetime
from functools import partial
from typing import Final, NamedTuple

from domain.match.bot_players import ALL_BOTS
from domain.match.events import MatchCreated, MatchStarted, TableArranged
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from infra.event_log import EventLog, LoggedEntry
from infra.store import Store

MAX_OFFERS: Final = 10  # after one finished match


class Invitation(NamedTuple):
    """The `inviter` offers each of the `guests` a seat."""

    inviter: PlayerId
    guests: tuple[PlayerId, ...]
    rematch_of: MatchId | None = None
    closes_at: datetime | None = None

    @property
    def everyone(self) -> tuple[PlayerId, ...]:
        return self.inviter, *self.guests


class Original(NamedTuple):
    """The played match that a rematch goes back to, and how many cancelled offers lie between."""

    id: MatchId
    players: tuple[PlayerId, ...]
    lapsed_offers: int


def invitation_in(log: EventLog, logged: LoggedEntry) -> Invitation | None:
    """The invitation that an event makes, if any. It blocks."""
    match logged.entry.event:
        case TableArranged() as table:
            return _to_a_table(table)
        case MatchCreated(rematch_of=str() as earlier) if logged.entry.actor:
            return _to_a_rematch(log, logged.entry.actor, earlier)
    return None


async def invitation_to(store: Store, match: Match) -> Invitation | None:
    """The invitation that a match began with, if any."""
    if match.rematch_of:
        find = partial(_to_a_rematch, store.log, match.host, match.rematch_of)
        return await store.database.in_reader(find)
    return _to_a_table(match.arrangement) if match.arrangement else None


def original_of(log: EventLog, match_id: MatchId) -> Original | None:
    """The last match that started, going back from this one through rematches. It blocks."""
    for lapsed_offers in range(MAX_OFFERS + 1):
        entries = log.entries_of_types([match_id], [MatchCreated, MatchStarted])[match_id]
        match [entry.event for entry in entries]:
            case [*_, MatchStarted(players=players)]:
                return Original(match_id, players, lapsed_offers)
            case [MatchCreated(rematch_of=str() as earlier)]:
                match_id = earlier
            case _:
                break
    return None


def _to_a_table(table: TableArranged) -> Invitation | None:
    guests = tuple(player for player in table.players if player != table.organizer)
    return None if table.tournament else Invitation(table.organizer, guests, None, table.closes_at)


def _to_a_rematch(log: EventLog, host: PlayerId, earlier: MatchId) -> Invitation:
    players = original.players if (original := original_of(log, earlier)) else ()
    guests = tuple(player for player in players if player != host and player not in ALL_BOTS)
    return Invitation(host, guests, earlier)
