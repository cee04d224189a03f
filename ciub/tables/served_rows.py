"""The changing rows, as a server's API gives them to anyone."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Final

from ciub.auditing.recount import Named
from ciub.auditing.remote_server import RemoteServer, ServerFailure
from ciub.client.answers import Shape
from ciub.tables.changing import rating_row
from ciub.tables.columns import PlayerRow, RatingRow, VoidRow
from domain.match.ids import MatchId, PlayerId
from projections.ratings.skill import Skill

PATIENCE_SECONDS: Final = 600  # with a server that is counting its ratings again

_PLAYER: Final = "id name isBot isBanned isDeleted"
_RATINGS: Final = """match { id standings {
    player { id } ratingChange { at before { mean deviation } after { mean deviation } }
} }"""
_COUNTED: Final = "query($id: ID!) { resultCounted(matchId: $id, waitSeconds: 10) }"


class _Player(Named):
    name: str
    is_bot: bool
    is_banned: bool
    is_deleted: bool


class _Rating(Shape):
    mean: float
    deviation: float


class _Change(Shape):
    at: datetime
    before: _Rating
    after: _Rating


class _Standing(Shape):
    player: Named
    rating_change: _Change | None


class _Match(Shape):
    id: str
    standings: list[_Standing]


class _Result(Shape):
    match: _Match


class _Void(Shape):
    match_id: str
    at: datetime


class ServedRows:
    """A `ChangingRows` that asks a server. Raises `ServerFailure`."""

    def __init__(self, server: RemoteServer) -> None:
        self._server = server

    def players(self, ids: Sequence[PlayerId]) -> Iterator[PlayerRow]:
        for each in self._server.by_ids("player", ids, _PLAYER, _Player):
            yield PlayerRow(each.id, each.name, each.is_bot, each.is_banned, each.is_deleted)

    def ratings(self, match_ids: Sequence[MatchId]) -> Iterator[RatingRow]:
        if not match_ids:
            return
        self._wait_until_counted(match_ids[-1])
        wanted = set(match_ids)
        for match in (each.match for each in self._server.nodes("results", _RATINGS, _Result)):
            if match.id in wanted:
                yield from sorted(_rating_rows(match))
            if match.id == match_ids[-1]:
                return

    def voids(self) -> Iterator[VoidRow]:
        for each in self._server.all_nodes("voids", "matchId at", _Void):
            yield VoidRow(each.match_id, each.at)

    def _wait_until_counted(self, last: MatchId) -> None:
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while self._server.is_recounting() or not self._server.ask(_COUNTED, bool, id=last):
            if time.monotonic() > give_up_at:
                raise ServerFailure("the server is still counting its ratings; try later")
            time.sleep(1)


def _rating_rows(match: _Match) -> Iterator[RatingRow]:
    for standing in match.standings:
        if change := standing.rating_change:
            skills = (Skill(each.mean, each.deviation) for each in (change.before, change.after))
            yield rating_row(match.id, standing.player.id, change.at, *skills)
