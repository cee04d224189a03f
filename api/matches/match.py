"""A match, from its lobby to its result."""

from collections.abc import Awaitable, Collection
from datetime import datetime
from typing import Annotated, cast

import strawberry
from strawberry import argument, field

from api.common.context import Info
from api.common.fields import InvitationCode, given, resolver
from api.common.node import Node
from api.common.paging import After, Connection, Counter, First
from api.common.refusals import Refusal
from api.game.enums import CancelReason, FinishReason, GameLength, MatchStatus, RuleSet
from api.matches.analysis import Analysis, analysis_of
from api.matches.board import Board
from api.matches.event_pages import MAX_EVENTS, EventType, events_of
from api.matches.events import MatchEvent
from api.matches.messages import MessageConnection, page_of_messages
from api.matches.presence import connected_seats
from api.matches.standing import Standing, standings_of
from api.matches.statistics import MatchStatistics, match_statistics
from api.matches.verification import Verification, verification_of
from api.players.player import Player
from api.services import Services
from api.usecases.joining import check_seat
from domain.match import state
from domain.match.idleness import closing_time
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.errors import DamagedMatch, LogRewound
from infra.event_log import Head
from infra.ids import parse_match_id
from infra.matches.match_secrets import MatchDetails
from projections.boards import Boards


@strawberry.type(description="What anyone needs to check a match's shuffles and throws.")
class Fairness:
    commitment: str = field(description="SHA-256 of the seed in hex, fixed before anyone joined.")
    entropy: list[str] = field(description="In seat order.")
    seed: str | None = field(description="In hex. Null until the match has ended.")
    head: str = field(description="The last event's hash. Keep it to pin the history so far.")


@strawberry.type(description="A match, from its lobby to its result.")
class Match(Node):
    state: strawberry.Private[state.Match]

    @resolver("A UUID.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.state.id)

    @resolver(
        "What the host called it, if anything. Treat it as text, never as markup. That of a "
        "private match is only for its players, and those who give its `invitationCode`."
    )
    async def title(self, info: Info) -> str | None:
        details = await info.context.load(_details, self.state.id)
        if details is None or details.title is None:
            return None
        is_shown = not details.is_private or await _is_insider(info, self.state)
        return details.title if is_shown else None

    @resolver("The stage that it is at.")
    def status(self) -> MatchStatus:
        return self.state.status

    @resolver("The number of events so far.")
    def version(self) -> int:
        return self.state.version

    @resolver("The rule set.")
    def rules(self) -> RuleSet:
        return self.state.options.rules

    @resolver("The length of the game.")
    def length(self) -> GameLength:
        return self.state.options.length

    @resolver("The number of seats.")
    def max_players(self) -> int:
        return self.state.options.max_players

    @resolver("Whether the result changes ratings. Never with a bot of the server's.")
    def rated(self) -> bool:
        return self.state.is_rated

    @resolver("The result counts in no rating, by a moderator's act. The record is unchanged.")
    async def is_void(self, info: Info) -> bool:
        return bool(await info.context.load(_voids, self.state.id))

    @resolver("The time for each turn. Moves do not reset it.")
    def turn_seconds(self) -> int:
        return self.state.options.turn_seconds

    @resolver(
        "Joining takes its invitation code, and only those who were given its id can watch. "
        "Nothing leads anyone else to it, unless it has a rated result."
    )
    async def private(self, info: Info) -> bool:
        details = await info.context.load(_details, self.state.id)
        return details.is_private if details else self.state.options.private

    @resolver("It starts by itself when the last seat is taken.")
    def auto_start(self) -> bool:
        return self.state.options.auto_start

    @resolver("What lets others join a private match. Null unless the caller sits at it.")
    async def invitation_code(self, info: Info) -> str | None:
        viewer = await info.context.viewer() if self.state.options.private else None
        if viewer is None or viewer.player_id not in self.state.players:
            return None
        details = await info.context.load(_details, self.state.id)
        return details.invitation_code if details else None

    @resolver(
        "Why `joinMatch` would refuse the caller now, or null if it would not. Without a token, "
        "the answer is for a newcomer."
    )
    async def join_refusal(
        self,
        info: Info,
        invitation_code: Annotated[str | None, argument(description="As for `joinMatch`.")] = None,
    ) -> Refusal | None:
        try:
            await info.context.run(check_seat, self.state, invitation_code)
        except Refused as refused:
            return Refusal.of(refused)
        return None

    @resolver("When the lobby is cancelled, if nothing happens until then. Null unless OPEN.")
    def closes_at(self, info: Info) -> datetime | None:
        is_open = self.state.status is MatchStatus.OPEN
        return (
            closing_time(self.state, info.context.services.play.lobby_idle_time)
            if is_open
            else None
        )

    @resolver("The server's clock, to measure `Board.deadline` against.")
    def server_time(self, info: Info) -> datetime:
        return info.context.services.now()

    @resolver("When the lobby opened.")
    def created_at(self) -> datetime:
        return self.state.created_at

    @resolver("When play began.")
    def started_at(self) -> datetime | None:
        return self.state.started_at

    @resolver("When it was finished or cancelled.")
    def ended_at(self) -> datetime | None:
        return self.state.updated_at if self.state.has_ended else None

    @resolver("The player of seat 0, who opened it unless it has an `organizer`.")
    def host(self) -> Player:
        return Player.of(self.state.host)

    @resolver("Who arranged the table, if anyone did, or organises its tournament.")
    def organizer(self) -> Player | None:
        return Player.of(self.state.arrangement.organizer) if self.state.arrangement else None

    @resolver("Those who have taken a seat, in seat order.")
    def players(self) -> list[Player]:
        return list(map(Player.of, self.state.players))

    @resolver("Whom each seat is reserved for, accepted or not. Empty without an `organizer`.")
    def reserved_for(self) -> list[Player]:
        table = self.state.arrangement
        return list(map(Player.of, table.players)) if table else []

    @resolver("The number of its tournament's round, from 1.")
    def round(self) -> int | None:
        return self.state.arrangement.round if self.state.arrangement else None

    @resolver(
        "The seats whose players hold a subscription to this match or to `myNotifications`, and "
        "those of the server's bots. A change is no event: follow it with `matchPresence`."
    )
    async def connected_seats(self, info: Info) -> list[int]:
        return await connected_seats(info.context.services, self.state)

    @resolver("The commitment, the entropy and, at the end, the seed.")
    def fairness(self) -> Fairness:
        match = self.state
        return Fairness(
            commitment=match.commitment,
            entropy=list(match.entropy),
            seed=match.revealed_seed,
            head=match.head,
        )

    @resolver(
        "Now, or as it was after the event with this version. Null before the start.",
        graphql_type=Board | None,
    )
    def board(
        self,
        info: Info,
        version: Annotated[
            int | None, argument(description="From 0 to the match's version.")
        ] = strawberry.UNSET,
    ) -> Board | Awaitable[Board | None] | None:
        if not isinstance(version, int) or version == self.state.version:
            return Board.of(self.state)
        if not 0 <= version < self.state.version:
            raise Refused(Reason.VERSION_OUT_OF_RANGE, most=self.state.version, version=version)
        return _board_at(info.context.services, self.state, version) if version else None

    @resolver(f"In order. At most {MAX_EVENTS} a page.")
    async def events(
        self,
        info: Info,
        after: Annotated[int, argument(description="Only events above this version.")] = 0,
        first: Annotated[int, argument(description=f"How many: 0 to {MAX_EVENTS}.")] = 100,
        types: Annotated[list[EventType] | None, argument(description="Only these types.")] = None,
        seat: Annotated[int | None, argument(description="Only events about this seat.")] = None,
    ) -> list[MatchEvent]:
        return await events_of(info.context.services, self.state, after, first, types, seat)

    @resolver("The chat since the caller sat down, oldest first. Empty for anyone without a seat.")
    async def messages(
        self, info: Info, first: First = 50, after: After = strawberry.UNSET
    ) -> MessageConnection:
        return await page_of_messages(info, self.state, first, given(after))

    @resolver("In seat order. Null until the match is finished.")
    def standings(self) -> list[Standing] | None:
        return standings_of(self.state)

    @resolver("Turns, rolls, actions and points over time, by seat. Null before the start.")
    async def statistics(self, info: Info) -> MatchStatistics | None:
        return await match_statistics(info, self.state)

    @resolver("Null until the match is finished. The first to ask waits while it is computed.")
    async def analysis(self, info: Info) -> Analysis | None:
        return await analysis_of(info.context.services, self.state)

    @resolver("Null unless the match is finished.")
    def finish_reason(self) -> FinishReason | None:
        return self.state.result.reason if self.state.result else None

    @resolver("Null unless the match was cancelled.")
    def cancel_reason(self) -> CancelReason | None:
        return self.state.cancel_reason

    @resolver("Who turned their seat down. Null unless `cancelReason` is DECLINED.")
    def declined_by(self) -> Player | None:
        return Player.of(self.state.declined_by) if self.state.declined_by else None

    @resolver("The rematch, once a player has asked for it. Null if it is hidden from the caller.")
    async def rematch(self, info: Info) -> "Match | None":
        later = await info.context.load(_rematches, self.state.id) if self.state.has_ended else None
        return await linked_match(info, later) if later else None

    @resolver(
        "The match that this is the rematch of: a finished one, or a cancelled rematch. Null if it "
        "is hidden from the caller."
    )
    async def rematch_of(self, info: Info) -> "Match | None":
        earlier = self.state.rematch_of
        return await linked_match(info, earlier) if earlier else None

    @resolver(
        "Where to download the record: a path on this server, or a whole URL if the server knows "
        "its public address. It needs no token."
    )
    def record_url(self, info: Info) -> str:
        return f"{info.context.services.public_url}/matches/{self.state.id}/record.json"

    @resolver(
        "The server's signed word for the match so far: a compact JWS, for the keys at "
        "/.well-known/jwks.json. Its payload has `matchId`, `version` and `head`, beside `kind`, "
        "`logId` and `iat`."
    )
    async def receipt(self, info: Info) -> str:
        return cast(str, await info.context.load(_receipts, Head.of(self.state)))

    @resolver("The stored events, checked as `ciub verify` would. Null until the end.")
    async def verification(self, info: Info) -> Verification | None:
        return await verification_of(info.context.services, self.state)


@strawberry.type(description="A page of matches.")
class MatchConnection(Connection[Match]):
    count: strawberry.Private[Counter | None] = None

    @resolver(
        "How many the whole list has. Null for `matches` without a player, and in `lobbyUpdates`."
    )
    async def total_count(self) -> int | None:
        return await self.count() if self.count else None


async def current_matches(
    services: Services, ids: Collection[MatchId]
) -> dict[MatchId, Match | DamagedMatch]:
    """The matches with these ids as they are now. It is a batch for `Context.load`."""
    states = await services.views.projector[Boards].current(ids, services.play.matches)
    return {
        id: found if isinstance(found, DamagedMatch) else Match(state=found)
        for id, found in states.items()
    }


async def find_match(info: Info, id: str) -> Match | None:
    match_id = parse_match_id(id)
    return await info.context.load(current_matches, match_id) if match_id else None


async def linked_match(info: Info, match_id: MatchId) -> Match | None:
    """A match whose id the caller did not give. None if it is hidden from them."""
    found = await info.context.load(current_matches, match_id)
    is_hidden = await info.context.load(_hidden, match_id)
    return None if found and is_hidden and not await _is_insider(info, found.state) else found


async def _is_insider(info: Info, match: state.Match) -> bool:
    return await info.context.services.visibility.is_insider(await info.context.visitor(), match)


async def _hidden(services: Services, ids: Collection[MatchId]) -> dict[MatchId, bool]:
    return dict.fromkeys(await services.visibility.hidden_among(ids), True)


async def _board_at(services: Services, match: state.Match, version: int) -> Board | None:
    return Board.of(match, await services.views.facts.past(match, version))


async def _details(services: Services, ids: Collection[MatchId]) -> dict[MatchId, MatchDetails]:
    return await services.play.secrets.details(ids)


async def _receipts(services: Services, heads: Collection[Head]) -> dict[Head, str | LogRewound]:
    return await services.proofs.signer.receipts(heads)


async def _voids(services: Services, ids: Collection[MatchId]) -> dict[MatchId, bool]:
    return dict.fromkeys(await services.community.moderation.void_among(ids), True)


async def _rematches(services: Services, ids: Collection[MatchId]) -> dict[MatchId, MatchId]:
    return await services.play.secrets.rematches(ids)


@strawberry.type
class MatchQueries:
    @resolver("The match with this id, if there is one. Anyone who has the id can watch.")
    async def match(
        self, info: Info, id: strawberry.ID, invitation_code: InvitationCode = None
    ) -> Match | None:
        info.context.show_code(invitation_code)
        return await find_match(info, id)
