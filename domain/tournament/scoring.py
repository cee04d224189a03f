"""Scores and ranks, from the rounds so far."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from domain.match.ids import PlayerId
from domain.tournament.rounds import Ending, Round
from domain.tournament.terms import TournamentFormat

# Scores are counted in twelfths, since a tie with one of three opponents is worth a sixth, and with
# one of two a quarter. Floats would break ties by their rounding.
WHOLE: Final = 12


class Standing(NamedTuple):
    """A player's place. Those who are equal in all three figures share a rank."""

    rank: int
    player: PlayerId
    score: float
    opponents_score: float
    points: int


def standings(
    format: TournamentFormat, players: Sequence[PlayerId], rounds: Iterable[Round]
) -> list[Standing]:
    """All `players`, the best first. Equal ones stay in the order given."""
    scores: Counter[PlayerId] = Counter()
    points: Counter[PlayerId] = Counter()
    played = []
    for round in rounds:
        if format is TournamentFormat.SWISS:
            scores.update(dict.fromkeys(round.pairing.byes, WHOLE))
        for number, result in round.results.items():
            if result.ending is Ending.PLAYED:
                played.append(table := round.pairing.tables[number])
                for player, rank, card_points in zip(
                    table, result.ranks, result.points, strict=True
                ):
                    scores[player] += _share(rank, result.ranks)
                    points[player] += card_points
    faced: Counter[PlayerId] = Counter()
    for table in played:
        total = sum(scores[player] for player in table)
        for player in table:
            faced[player] += total - scores[player]
    figures = {player: (scores[player], faced[player], points[player]) for player in players}
    ranks: dict[tuple[int, int, int], int] = {}
    ranked = []
    for place, player in enumerate(sorted(figures, key=figures.__getitem__, reverse=True), 1):
        rank = ranks.setdefault(figures[player], place)
        score, opponents_score = scores[player] / WHOLE, faced[player] / WHOLE
        ranked.append(Standing(rank, player, score, opponents_score, points[player]))
    return ranked


def _share(rank: int, ranks: Sequence[int]) -> int:
    """The share of a table's opponents that a player of this rank outranks, a tie counting half."""
    halves = 2 * sum(other > rank for other in ranks) + ranks.count(rank) - 1
    return WHOLE * halves // (2 * (len(ranks) - 1))
