"""What one round gives each player. All the rules for games that were not played are here.

A table counts as one game between each two of its players. One who was ready for a game wins it by
forfeit from one who was not. If both were, and it has no result that counts, they share it.
"""

from collections.abc import Collection, Iterator
from typing import Final, NamedTuple

from domain.match.ids import PlayerId
from domain.tournament.rounds import Ending, Result, Round, Table
from domain.tournament.terms import TournamentFormat

# Scores are counted in twelfths, since a tie with one of three opponents is worth a sixth, and with
# one of two a quarter. Floats would break ties by their rounding.
WHOLE: Final = 12
HALF: Final = WHOLE // 2


class Outcome(NamedTuple):
    """A player's round. In `opponents`, None stands for a game that was not played."""

    score: int
    was_ready: bool
    opponents: tuple[PlayerId | None, ...]
    points: int | None = None  # if any game was played


ABSENT: Final = Outcome(0, False, (None,))
_UNOPPOSED: Final = Outcome(WHOLE, True, (None,))
_NOTHING: Final = Outcome(0, True, ())  # a match in play, or the free round of a round robin


def outcomes_of(
    round: Round, format: TournamentFormat, disqualified: Collection[PlayerId]
) -> Iterator[tuple[PlayerId, Outcome]]:
    """For each player who was paired in the round. All others were `ABSENT`."""
    for player in round.pairing.byes:
        scores = format is TournamentFormat.SWISS or player in round.pairing.forfeit_winners
        yield player, _UNOPPOSED if scores else _NOTHING
    for number, table in enumerate(round.pairing.tables):
        if round.is_decided(number):
            result = round.results.get(number, Result(Ending.CANCELLED))
            yield from _at_table(table, result, round.removed, disqualified)
        else:
            yield from ((player, _NOTHING) for player in table)


def game_score(rank: int, other_rank: int) -> int:
    return WHOLE if rank < other_rank else HALF if rank == other_rank else 0


def _at_table(
    table: Table, result: Result, removed: Collection[PlayerId], disqualified: Collection[PlayerId]
) -> Iterator[tuple[PlayerId, Outcome]]:
    # A void or a cancellation is put down to a disqualified player, and the others' order stands.
    blamed = [] if result.ending is Ending.PLAYED else [p for p in table if p in disqualified]
    counts = result.ending is Ending.PLAYED or (result.ending is Ending.VOID and bool(blamed))
    ready = [
        seat
        for seat, player in enumerate(table)
        if not (seat in result.forfeited or player in removed or player in blamed)
    ]
    for seat, player in enumerate(table):
        if seat not in ready:
            yield player, ABSENT
            continue
        games: list[tuple[int, PlayerId | None]] = [(WHOLE, None)] * (len(table) - len(ready))
        games += [
            (game_score(result.ranks[seat], result.ranks[other]), table[other])
            if counts
            else (HALF, None)
            for other in ready
            if other != seat
        ]
        scores, opponents = zip(*games, strict=True)
        points = result.points[seat] if any(opponents) else None
        yield player, Outcome(sum(scores) // len(games), True, opponents, points)
