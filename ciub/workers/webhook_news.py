"""The reactor that turns events into deliveries for the webhooks that want them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

from cachetools import LRUCache
from msgspec.structs import asdict

from api.services import Services
from api.usecases.directing import no_shows_in
from domain.game.events import MatchFinished, PlayerTimedOut, TurnStarted
from domain.match.events import MatchCancelled, MatchCreated, MatchStarted, TableArranged
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from infra.cursors import result_cursor
from infra.event_log import LoggedEntry
from infra.event_log.reactor import Reactor, SavedPosition
from infra.matches.invitations import invitation_in, invitation_to
from infra.webhooks.deliveries import Delivery
from infra.webhooks.webhooks import REACTOR, Topic, Webhook

TABLES_KEPT: Final = 10_000

_TYPES: Final = (
    MatchCreated,
    TableArranged,
    MatchStarted,
    TurnStarted,
    PlayerTimedOut,
    MatchFinished,
    MatchCancelled,
)


class _Table(NamedTuple):
    """What never changes of a match once it has started."""

    players: Sequence[PlayerId]
    is_rated: bool


class _News(NamedTuple):
    """What one event has to tell one player, or everyone."""

    logged: LoggedEntry
    topic: Topic
    player: PlayerId | None
    data: Mapping[str, object]


class WebhookNews:
    """Queues each piece of news for every webhook that was there before its event."""

    def __init__(self, services: Services) -> None:
        position = SavedPosition(services.store, REACTOR)
        self.reactor = Reactor(services.store, _TYPES, position, self._react)
        self._services = services
        self._tables: LRUCache[MatchId, _Table] = LRUCache(TABLES_KEPT)

    async def forget(self) -> None:
        self._tables.clear()
        await self.reactor.forget()

    async def _react(self, batch: Sequence[LoggedEntry]) -> None:
        webhooks = self._services.webhooks
        if not await webhooks.any_is_on():
            return
        news = [each for logged in batch for each in await self._news_in(logged)]
        players = {each.player for each in news if each.player}
        results = [each.logged.match_id for each in news if each.topic is Topic.RESULT]
        hidden = await self._services.visibility.hidden_among(results) if results else ()
        news = [each for each in news if each.player or each.logged.match_id not in hidden]
        listeners = defaultdict(list)
        for webhook in await webhooks.listening(players, for_results=bool(results)):
            for topic in webhook.topics:
                listeners[topic, None if topic is Topic.RESULT else webhook.account_id].append(
                    webhook
                )
        await webhooks.outbox.add(
            [
                self._delivery(each, webhook)
                for each in news
                for webhook in listeners[each.topic, each.player]
                if _came_after(each.logged, webhook)
            ]
        )

    async def _news_in(self, logged: LoggedEntry) -> list[_News]:
        match logged.entry.event:
            case MatchCreated(rematch_of=None):
                return []
            case MatchCreated() | TableArranged():
                return await self._invitations(logged)
            case MatchCancelled():
                return await self._cancellations(logged)
            case PlayerTimedOut(seat=seat):
                return await self._withdrawal(logged, seat)
            case MatchStarted(players=players, rated=rated):
                self._tables[logged.match_id] = _Table(players, rated)
        if logged.match_id not in self._tables and (found := await self._match(logged.match_id)):
            self._tables[logged.match_id] = _Table(found.players, found.is_rated)
        table = self._tables.get(logged.match_id)
        return list(_news_at(table, logged)) if table else []

    async def _invitations(self, logged: LoggedEntry) -> list[_News]:
        database, log = self._services.store
        invitation = await database.in_reader(partial(invitation_in, log, logged))
        if invitation is None:
            return []
        data = {"invitedBy": invitation.inviter, "rematchOf": invitation.rematch_of}
        return [_News(logged, Topic.INVITED, guest, data) for guest in invitation.guests]

    async def _cancellations(self, logged: LoggedEntry) -> list[_News]:
        """For the players, and before the start for everyone in the match's invitation."""
        if (match := await self._match(logged.match_id)) is None:
            return []
        invitation = None if match.started_at else await invitation_to(self._services.store, match)
        seats = match.arrangement.players if match.arrangement else match.players
        data = {
            "status": MatchStatus.CANCELLED,
            "cancelReason": match.cancel_reason,
            "declinedBy": match.declined_by,
        }
        return [
            _News(
                logged,
                Topic.MATCH_ENDED,
                id,
                {"seat": seats.index(id) if id in seats else None, **data},
            )
            for id in dict.fromkeys([*seats, *(invitation.everyone if invitation else ())])
        ]

    async def _withdrawal(self, logged: LoggedEntry, seat: int) -> list[_News]:
        match = await self._match(logged.match_id)
        if not (match and match.tournament):
            return []
        player, data = match.players[seat], {"tournamentId": match.tournament}
        is_out = player in await no_shows_in(self._services, match.id)
        return [_News(logged, Topic.WITHDRAWN, player, data)] if is_out else []

    async def _match(self, match_id: MatchId) -> Match | None:
        """None for a damaged match, which is passed over."""
        found = (await self._services.play.matches.load([match_id])).get(match_id)
        return found if isinstance(found, Match) else None

    def _delivery(self, news: _News, webhook: Webhook) -> Delivery:
        _, match_id, entry = news.logged
        data: dict[str, object] = {"matchId": match_id, "version": entry.version}
        if news.player:
            data["playerId"] = news.player
        if page := self._services.public_url:
            data["url"] = f"{page}/#/matches/{match_id}"
        return Delivery.new(webhook.id, entry.hash, news.topic, entry.at, {**data, **news.data})


def _news_at(table: _Table, logged: LoggedEntry) -> Iterator[_News]:
    def to_all(topic: Topic, **data: object) -> Iterator[_News]:
        for seat, player in enumerate(table.players):
            yield _News(logged, topic, player, {"seat": seat, **data})

    match logged.entry.event:
        case MatchStarted():
            yield from to_all(Topic.MATCH_STARTED)
        case TurnStarted(seat, turn, deadline=deadline):
            data = {"seat": seat, "turn": turn, "deadline": deadline}
            yield _News(logged, Topic.YOUR_TURN, table.players[seat], data)
        case MatchFinished() as result:
            standings = [
                {"playerId": table.players[each.seat], **asdict(each)} for each in result.standings
            ]
            yield from to_all(Topic.MATCH_ENDED, status=MatchStatus.FINISHED, standings=standings)
            cursor = result_cursor(logged.match_id)
            yield _News(
                logged,
                Topic.RESULT,
                None,
                {"rated": table.is_rated, "standings": standings, "cursor": cursor},
            )


def _came_after(logged: LoggedEntry, webhook: Webhook) -> bool:
    """Whether the event is newer than the webhook: by position, or by time after a restore."""
    return logged.position > webhook.after_position or logged.entry.at > webhook.created_at
