"""What follows from a tournament's secret seed, which is fixed before anyone gives entropy."""

import hmac
from collections.abc import Iterable
from uuid import UUID, uuid5

from domain.match.ids import MatchId, PlayerId


def drawn_order(seed: bytes, players: Iterable[PlayerId]) -> list[PlayerId]:
    """The order that settles whatever scores leave open in a pairing."""
    return sorted(players, key=lambda player: _keyed(seed, f"draw:{player}"))


def secret_namespace(seed: bytes) -> UUID:
    """For the ids of a private tournament's matches, which must not follow from its own id."""
    return UUID(bytes=_keyed(seed, "namespace")[:16])


def match_id_at(namespace: UUID, round: int, table: int) -> MatchId:
    """The id of a table's match. Rounds count from 1, and tables from 0."""
    return MatchId(str(uuid5(namespace, f"{round}:{table}")))


def match_seed(seed: bytes, match_id: MatchId) -> bytes:
    return _keyed(seed, f"match:{match_id}")


def _keyed(seed: bytes, text: str) -> bytes:
    return hmac.digest(seed, text.encode(), "sha256")
