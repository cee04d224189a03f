"""A player's rating, its history, and their rank."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Final, TypeAlias, TypeVar

import msgspec
import strawberry
from strawberry import field

from api.common.context import Info
from api.common.paging import CountedConnection, check_page_size, page_of
from api.services import Services
from domain.match.ids import MatchId, PlayerId
from infra.cursors import decode_cursor
from projections.ratings import rating_changes
from projections.ratings.leaderboard import Leaderboard
from projections.ratings.ratings import Ratings
from projections.ratings.skill import SETTLED_DEVIATION, Skill

K = TypeVar("K")

_Number = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_HistoryPage: TypeAlias = tuple[int, int | None]  # its size, and the number that it lies below
_CURSOR: Final = "ratings"


@strawberry.type(description="A player's strength, by Weng and Lin's Bradley-Terry model.")
class Rating:
    value: float = field(
        description="`mean` less three times `deviation`, to two decimals. A newcomer has 0."
    )
    mean: float = field(description="The best estimate. It starts at 25.")
    deviation: float = field(description="How unsure that is. It starts at 25/3.")
    is_provisional: bool = field(description=f"`deviation` is above {SETTLED_DEVIATION:g}.")

    @classmethod
    def of(cls, skill: Skill) -> "Rating":
        return cls(
            value=skill.rating,
            mean=skill.mean,
            deviation=skill.deviation,
            is_provisional=skill.is_provisional,
        )


@strawberry.type(description="What one rated match did to a player's rating.")
class RatingChange:
    match_id: strawberry.ID = field(description="The match.")
    at: datetime = field(description="When it was finished.")
    before: Rating = field(description="The `after` of the player's rated match before.")
    after: Rating = field(description="With this result.")

    @classmethod
    def of(cls, change: rating_changes.RatingChange) -> "RatingChange":
        return cls(
            match_id=strawberry.ID(change.match_id),
            at=change.at,
            before=Rating.of(change.before),
            after=Rating.of(change.after),
        )


@strawberry.type(description="A page of a player's rating history, newest first.")
class RatingChangeConnection(CountedConnection[RatingChange]):
    pass


async def rating_of(info: Info, player: PlayerId) -> Rating | None:
    """The player's rating, or None before their first rated result."""
    skill = await info.context.load(_skills, player)
    return Rating.of(skill) if skill else None


async def rank_of(info: Info, player: PlayerId, board: Leaderboard) -> int | None:
    """The player's rank on the leaderboard, or None if they are not on it."""
    return await info.context.load(_ranks, (board, player))


async def change_in(info: Info, match_id: MatchId, player: PlayerId) -> RatingChange | None:
    """What a finished rated match did to the player's rating. None if it is not counted yet."""
    change = await info.context.load(_changes, (match_id, player))
    return RatingChange.of(change) if change else None


async def history_of(
    info: Info, player: PlayerId, first: int, after: str | None
) -> RatingChangeConnection:
    """One page of the player's rating changes, newest first."""
    check_page_size(first)
    before = decode_cursor(_CURSOR, after, _Number)
    rows = await info.context.load(_histories, ((first + 1, before), player)) or []

    async def count() -> int:
        just_one: _HistoryPage = 1, None
        newest = await info.context.load(_histories, (just_one, player))
        return newest[0].number if newest else 0

    page = page_of(_CURSOR, rows, first, after, lambda change: change.number)
    return RatingChangeConnection.of(page, RatingChange.of, count=count)


async def _skills(services: Services, players: Collection[PlayerId]) -> dict[PlayerId, Skill]:
    return await services.views.projector[Ratings].skills(players)


async def _ranks(
    services: Services, keys: Collection[tuple[Leaderboard, PlayerId]]
) -> dict[tuple[Leaderboard, PlayerId], int]:
    return {
        (board, player): rank
        for board, players in _grouped(keys).items()
        for player, rank in (await services.views.projector[Ratings].ranks(board, players)).items()
    }


async def _changes(
    services: Services, keys: Collection[tuple[MatchId, PlayerId]]
) -> dict[tuple[MatchId, PlayerId], rating_changes.RatingChange]:
    projection, match_ids = services.views.projector[Ratings], _grouped(keys).keys()
    changes = await projection.changes_in(match_ids)
    if match_ids != {change.match_id for change in changes}:
        # The answer to a match's last move comes before the projection would.
        await services.views.projector.wait_for(Ratings)
        changes = await projection.changes_in(match_ids)
    return {(change.match_id, change.player): change for change in changes}


async def _histories(
    services: Services, keys: Collection[tuple[_HistoryPage, PlayerId]]
) -> dict[tuple[_HistoryPage, PlayerId], list[rating_changes.RatingChange]]:
    found = defaultdict(list)
    for page, players in _grouped(keys).items():
        for change in await services.views.projector[Ratings].histories(players, *page):
            found[page, change.player].append(change)
    return found


def _grouped(keys: Collection[tuple[K, PlayerId]]) -> dict[K, list[PlayerId]]:
    groups = defaultdict(list)
    for group, player in keys:
        groups[group].append(player)
    return groups
