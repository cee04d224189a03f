"""Which other process follows which match."""

from collections.abc import Collection, Iterator, Set
from typing import Final

from domain.match.ids import MatchId

MOST_KEPT: Final = 500_000  # anyone who can write to Redis can claim to follow


class Followers:
    """What processes have said that they follow. Each claim lasts one to two periods."""

    def __init__(self) -> None:
        self._claims: dict[str, set[MatchId]] = {}
        self._earlier: dict[str, set[MatchId]] = {}
        self._count = 0

    def note(self, process: str, match_ids: Collection[MatchId]) -> None:
        if match_ids and self._count < MOST_KEPT:
            self._count += len(match_ids)
            self._claims.setdefault(process, set()).update(match_ids)

    def begin_period(self) -> None:
        self._earlier, self._claims, self._count = self._claims, {}, 0

    def among(self, match_ids: Set[MatchId]) -> Iterator[tuple[str, Set[MatchId]]]:
        """Each process that follows any of these matches, with those that it follows."""
        for process in self._claims.keys() | self._earlier.keys():
            lately, earlier = self._claims.get(process, ()), self._earlier.get(process, ())
            if followed := {id for id in match_ids if id in lately or id in earlier}:
                yield process, followed
