"""Players, and finding them."""

from collections.abc import Awaitable, Callable, Collection
from typing import Annotated, TypeVar

import msgspec
import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, resolver
from api.common.node import Node
from api.common.paging import After, Connection, Counter, First, check_page_size, page_of
from api.players import ratings
from api.players.leaderboard_arguments import (
    ActiveSince,
    At,
    By,
    During,
    IncludeBots,
    IncludeProvisional,
    MinMatches,
    PlayerCount,
    choose_leaderboard,
)
from api.players.statistics import HeadToHead, PlayerStatistics, head_to_head, statistics_of
from api.services import Services
from domain.match.ids import PlayerId
from infra.accounts.profiles import UNKNOWN_NAME, Profile
from infra.accounts.search import Found
from infra.cursors import decode_cursor
from infra.ids import NO_PLAYER, parse_player_id
from projections.ratings.leaderboard import Filters, Measure, Period

T = TypeVar("T")

_Word = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


@strawberry.type(description="A person or a bot.")
class Player(Node):
    id: PlayerId = field(  # type: ignore[assignment]  # a field in place of a resolver
        description="Never changes, and is all that events know of a player.",
        graphql_type=strawberry.ID,
    )

    @classmethod
    def of(cls, player_id: PlayerId) -> "Player":
        return cls(id=player_id)

    @resolver("As its owner wrote it. Treat it as text, never as markup.", graphql_type=str)
    def name(self, info: Info) -> str | Awaitable[str]:
        return _from_profile(info, self.id, lambda profile: profile.name)

    @resolver("A bot of the server's, or one that has declared itself.", graphql_type=bool)
    def is_bot(self, info: Info) -> bool | Awaitable[bool]:
        return _from_profile(info, self.id, lambda profile: profile.is_bot)

    @resolver("The account was erased, and `name` is a stand-in.", graphql_type=bool)
    def is_deleted(self, info: Info) -> bool | Awaitable[bool]:
        return _from_profile(info, self.id, lambda profile: profile.is_deleted)

    @resolver("A moderator has closed the account. It is on no leaderboard.", graphql_type=bool)
    def is_banned(self, info: Info) -> bool | Awaitable[bool]:
        return _from_profile(info, self.id, lambda profile: profile.is_banned)

    @resolver("The caller has blocked this player.")
    async def is_blocked(self, info: Info) -> bool:
        viewer = await info.context.viewer()
        return bool(viewer and await info.context.load(_blocked, (viewer.player_id, self.id)))

    @resolver("Over finished matches.")
    async def statistics(self, info: Info) -> PlayerStatistics:
        return await statistics_of(info, self.id)

    @resolver("How this player has done against another.")
    async def head_to_head(
        self,
        info: Info,
        opponent_id: Annotated[strawberry.ID, argument(description="The other player.")],
    ) -> HeadToHead:
        return await head_to_head(info, self.id, parse_player_id(opponent_id) or NO_PLAYER)

    @resolver("From all rated matches. Null until one is finished.")
    async def rating(self, info: Info) -> ratings.Rating | None:
        return await ratings.rating_of(info, self.id)

    @resolver("One change for each rated match, newest first.")
    async def rating_history(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> ratings.RatingChangeConnection:
        return await ratings.history_of(info, self.id, first, given(after))

    @resolver("On the leaderboard with these arguments. Null if the player is not on it.")
    async def rank(
        self,
        info: Info,
        by: By = Measure.RATING,
        period: During = Period.ALL_TIME,
        at: At = UNSET,
        player_count: PlayerCount = UNSET,
        min_matches: MinMatches = UNSET,
        include_bots: IncludeBots = True,
        include_provisional: IncludeProvisional = True,
        active_since: ActiveSince = UNSET,
    ) -> int | None:
        filters = Filters(include_bots, include_provisional, given(active_since))
        board = choose_leaderboard(
            info.context.services.now(), by, period, at, player_count, min_matches, filters
        )
        return await ratings.rank_of(info, self.id, board)


@strawberry.type(description="A page of players.")
class PlayerConnection(Connection[Player]):
    count: strawberry.Private[Counter | None] = None

    @resolver("How many the whole list has. Null for a search, and for `unlistedPlayers`.")
    async def total_count(self) -> int | None:
        return await self.count() if self.count else None


async def page_of_players(
    kind: str,
    first: int,
    after: str | None,
    read: Callable[[int, PlayerId | None], Awaitable[list[PlayerId]]],
    count: Counter | None = None,
) -> PlayerConnection:
    """One page of a list that is in the order of ids. `read` takes a limit, and the last id."""
    check_page_size(first)
    ids = await read(first + 1, decode_cursor(kind, given(after), PlayerId))
    return PlayerConnection.of(page_of(kind, ids, first, after, str), Player.of, count=count)


async def find_player(info: Info, id: str) -> Player | None:
    player_id = parse_player_id(id)
    if player_id is None or not await info.context.load(_profiles, player_id):
        return None
    return Player.of(player_id)


def _from_profile(
    info: Info, player_id: PlayerId, pick: Callable[[Profile], T]
) -> T | Awaitable[T]:
    """What `pick` takes from the player's profile: at once if that is cached, or an awaitable.

    It avoids awaiting because one awaited leaf makes a whole board slow.
    """
    if profile := info.context.services.accounts.cached_profile(player_id):
        return pick(profile)

    async def load() -> T:
        profile = await info.context.load(_profiles, player_id)
        return pick(profile or Profile(player_id, UNKNOWN_NAME, is_bot=False, is_deleted=True))

    return load()


async def _profiles(services: Services, ids: Collection[PlayerId]) -> dict[PlayerId, Profile]:
    return await services.accounts.profiles(ids)


async def _blocked(
    services: Services, pairs: Collection[tuple[PlayerId, PlayerId]]
) -> dict[tuple[PlayerId, PlayerId], bool]:
    [viewer] = {blocker for blocker, _ in pairs}
    blocked = await services.community.blocks.blocked_among(viewer, [player for _, player in pairs])
    return {(viewer, player): True for player in blocked}


@strawberry.type
class PlayerQueries:
    @resolver(
        "The caller: `Authorization: Bearer <token>`, or "
        '`{"authorization": "Bearer <token>"}` in connection_init. Null without a valid token.'
    )
    async def me(self, info: Info) -> Player | None:
        viewer = await info.context.viewer()
        return Player.of(viewer.player_id) if viewer else None

    @resolver("The player with this id, if there is one.")
    async def player(
        self, info: Info, id: Annotated[strawberry.ID, argument(description="The player's `id`.")]
    ) -> Player | None:
        return await find_player(info, id)

    @resolver("Players with a word in their name that starts with the text, by that word.")
    async def players(
        self,
        info: Info,
        search: Annotated[str, argument(description="In any letter case, with accents or not.")],
        first: First = 20,
        after: After = UNSET,
    ) -> PlayerConnection:
        check_page_size(first)
        place = decode_cursor("players", given(after), tuple[str, _Word, PlayerId])
        start = Found(*place) if place else None
        found = await info.context.services.accounts.search(search, first + 1, start)
        page = page_of("players", found, first, after, tuple)
        return PlayerConnection.of(page, lambda each: Player.of(each.id))

    @resolver("The player with this name, if there is one.")
    async def player_by_name(
        self, info: Info, name: Annotated[str, argument(description="In any letter case.")]
    ) -> Player | None:
        player_id = await info.context.services.accounts.find(name)
        return Player.of(player_id) if player_id else None
