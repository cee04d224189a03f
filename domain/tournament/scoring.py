"""Scores, tie-breaks and ranks, from the rounds so far."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Final, NamedTuple, TypeAlias

from domain.match.ids import PlayerId
from domain.tournament.outcomes import ABSENT, HALF, WHOLE, Outcome, game_score, outcomes_of
from domain.tournament.rounds import Ending, Round
from domain.tournament.terms import Scoring, TournamentFormat

_SHARES: Final = 6  # which one, two and three opponents all divide

_Figures: TypeAlias = tuple[float, float, int]


class Standing(NamedTuple):
    """A player's place. Those who are equal in all three figures share a rank."""

    rank: int
    player: PlayerId
    score: float
    opponents_score: float
    points: int


def standings(
    scoring: Scoring,
    players: Sequence[PlayerId],
    rounds: Sequence[Round],
    disqualified: Collection[PlayerId] = (),
) -> list[Standing]:
    """All `players`, the best first and the `disqualified` last. Equal ones keep their order."""
    if scoring.has_forfeits:
        figures = _figures(scoring, players, rounds, disqualified)
    else:
        figures = _figures_of_version_1(scoring.format, players, rounds)
    keys = {player: (player not in disqualified, figures[player]) for player in players}
    ranks: dict[object, int] = {}
    return [
        Standing(ranks.setdefault(keys[player], place), player, *figures[player])
        for place, player in enumerate(sorted(keys, key=keys.__getitem__, reverse=True), 1)
    ]


def _figures(
    scoring: Scoring,
    players: Sequence[PlayerId],
    rounds: Sequence[Round],
    disqualified: Collection[PlayerId],
) -> dict[PlayerId, _Figures]:
    by_round = [dict(outcomes_of(round, scoring.format, disqualified)) for round in rounds]
    outcomes = {player: [each.get(player, ABSENT) for each in by_round] for player in players}
    scores = {player: sum(each.score for each in theirs) for player, theirs in outcomes.items()}
    if scoring.format is TournamentFormat.SWISS:
        faced = _buchholz(outcomes, scores, scoring.table_size)
    else:  # everyone has the same opponents, whichever of the games are played
        total = sum(scores.values())
        faced = {player: (total - score) / WHOLE for player, score in scores.items()}
    return {p: (scores[p] / WHOLE, faced[p], _card_points(outcomes[p])) for p in players}


def _buchholz(
    outcomes: Mapping[PlayerId, Sequence[Outcome]], scores: Mapping[PlayerId, int], table_size: int
) -> dict[PlayerId, float]:
    """The opponents' scores, by article 16 of FIDE's C.07 of 2023. Each table weighs as a full one.

    A game that was not played counts as one against the player's own score. An opponent who has
    stopped coming is taken to have drawn every round since.
    """
    adjusted: dict[PlayerId | None, int] = {
        player: scores[player] + HALF * len([*takewhile(lambda o: not o.was_ready, theirs[::-1])])
        for player, theirs in outcomes.items()
    }
    return {
        player: sum(
            adjusted.get(opponent, scores[player]) * _SHARES // len(each.opponents)
            for each in theirs
            for opponent in each.opponents
        )
        * (table_size - 1)
        / (_SHARES * WHOLE)
        for player, theirs in outcomes.items()
    }


def _card_points(outcomes: Sequence[Outcome]) -> int:
    """Their sum, with the player's mean for each round that they were ready for in vain."""
    played = [each.points for each in outcomes if each.points is not None]
    ready = sum(each.was_ready for each in outcomes if each.opponents)
    return sum(played) * ready // len(played) if played else 0


def _figures_of_version_1(
    format: TournamentFormat, players: Sequence[PlayerId], rounds: Sequence[Round]
) -> dict[PlayerId, _Figures]:
    """Only played matches count, and a Swiss bye."""
    scores: Counter[PlayerId] = Counter()
    points: Counter[PlayerId] = Counter()
    played = []
    for round in rounds:
        if format is TournamentFormat.SWISS:
            scores.update(dict.fromkeys(round.pairing.byes, WHOLE))
        for number, result in round.results.items():
            if result.ending is Ending.PLAYED:
                played.append(table := round.pairing.tables[number])
                for seat, player in enumerate(table):
                    games = sum(game_score(result.ranks[seat], other) for other in result.ranks)
                    scores[player] += (games - HALF) // (len(table) - 1)  # less the tie with itself
                    points[player] += result.points[seat]
    faced: Counter[PlayerId] = Counter()
    for table in played:
        for player in table:
            faced[player] += sum(scores[other] for other in table if other != player)
    return {p: (scores[p] / WHOLE, faced[p] / WHOLE, points[p]) for p in players}
