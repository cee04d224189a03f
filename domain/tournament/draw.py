"""What follows from a tournament's secret seed, which is fixed before anyone gives entropy."""

import hmac
from collections.abc import Iterable
from uuid import UUID, uuid5

from domain.match.ids import MatchId, PlayerId, TournamentId


def drawn_order(seed: bytes, players: Iterable[PlayerId]) -> list[PlayerId]:
    """The order that settles whatever scores leave open in a pairing."""
    return sorted(players, key=lambda player: _keyed(seed, f"draw:{player}"))


def match_id_at(tournament: TournamentId, round: int, table: int) -> MatchId:
    """The id of a table's match. Rounds count from 1, and tables from 0."""
    return MatchId(str(uuid5(UUID(tournament), f"{round}:{table}")))


def match_seed(seed: bytes, match_id: MatchId) -> bytes:
    return _keyed(seed, f"match:{match_id}")


def _keyed(seed: bytes, text: str) -> bytes:
    return hmac.digest(seed, text.encode(), "sha256")
