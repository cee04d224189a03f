"""The rows that no record holds, because they can change: players, ratings and voids."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Final, Protocol, TypeVar

from ciub.tables.columns import PlayerRow, RatingRow, VoidRow
from domain.match.ids import MatchId, PlayerId
from projections.ratings.skill import Skill

T = TypeVar("T")

AT_A_TIME: Final = 100


class ChangingRows(Protocol):
    """A source of those rows. `match_ids` are in the order of `results`, and so are the ratings."""

    def players(self, ids: Sequence[PlayerId]) -> Iterator[PlayerRow]: ...

    def ratings(self, match_ids: Sequence[MatchId]) -> Iterator[RatingRow]: ...

    def voids(self) -> Iterator[VoidRow]: ...


def changing_rows(
    source: ChangingRows, match_ids: Sequence[MatchId], players: Sequence[PlayerId]
) -> dict[str, Iterable[tuple[Any, ...]]]:
    """By table, the rows about these matches and players, and so about nothing hidden."""
    exported = set(match_ids)
    return {
        "players": (
            row for some in in_chunks(sorted(players)) for row in sorted(source.players(some))
        ),
        "ratings": source.ratings(match_ids),
        "voids": sorted(row for row in source.voids() if row.match_id in exported),
    }


def rating_row(match_id: str, player: str, at: datetime, before: Skill, after: Skill) -> RatingRow:
    return RatingRow(match_id, player, at, before.rating, *before, after.rating, *after)


def in_chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + AT_A_TIME] for start in range(0, len(items), AT_A_TIME))
