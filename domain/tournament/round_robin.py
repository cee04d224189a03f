"""Pairing a round robin, by the circle method."""

from collections.abc import Collection, Sequence

from domain.match.ids import PlayerId
from domain.tournament.rounds import Pairing


def pair_round_robin(
    field: Sequence[PlayerId], present: Collection[PlayerId], round: int, *, has_forfeits: bool
) -> Pairing:
    """The round with this number, from 1. A player whose opponent is not `present` sits out."""
    pivot, *circle = [None, *field] if len(field) % 2 else field
    circle = [pivot, *circle[round - 1 :], *circle[: round - 1]]
    pairs = [(circle[place], circle[-1 - place]) for place in range(len(circle) // 2)]
    tables = tuple((a, b) for a, b in pairs if a and b and a in present and b in present)
    seated = {player for table in tables for player in table}
    byes = tuple(each for each in field if each in present and each not in seated)
    winners = tuple(each for each in byes if has_forfeits and (None, each) != pairs[0])
    return Pairing(tables, byes, winners)
