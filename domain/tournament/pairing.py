"""Pairing a tournament's next round."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from domain.game.rules import MIN_PLAYERS
from domain.match.ids import PlayerId
from domain.tournament.groups import pair_groups
from domain.tournament.round_robin import pair_round_robin
from domain.tournament.rounds import Pairing, Round
from domain.tournament.schedules import leaving_a_way
from domain.tournament.scoring import standings
from domain.tournament.swiss import pair_duels
from domain.tournament.terms import Terms, TournamentFormat


def pair_round(
    terms: Terms,
    field: Sequence[PlayerId],
    present: Collection[PlayerId],
    rounds: Sequence[Round],
    disqualified: Collection[PlayerId] = (),
) -> Pairing:
    """The round after `rounds`, for the `present` players of a `field` in drawn order."""
    number = len(rounds) + 1
    if terms.format is TournamentFormat.ROUND_ROBIN:
        return pair_round_robin(field, present, number, has_forfeits=terms.scoring.has_forfeits)
    if len(present) < MIN_PLAYERS:
        return Pairing((), tuple(present))
    ranking = standings(terms.scoring, field, rounds, disqualified)
    scores = {each.player: each.score for each in ranking if each.player in present}
    tables = (table for round in rounds for table in round.pairing.tables)
    met = Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
    byes = Counter(each for round in rounds for each in round.pairing.byes)
    if terms.table_size > MIN_PLAYERS:
        nearest = pair_groups(list(scores), met, terms.table_size)
    else:
        nearest = pair_duels(scores, met, byes)
    return leaving_a_way(nearest, scores, met, byes, terms.rounds_for(len(field)) - number)
