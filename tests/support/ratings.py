"""The rule of rating without a server, and simulated players to try it on."""

import math
from datetime import UTC, datetime

from domain.game.rules import GameLength, RuleSet
from projections.ratings.leaderboard import Score
from projections.ratings.rated_result import RatedResult
from projections.results.result import Result, SeatResult

SPREAD = 0.5  # of true strengths, in log odds: the better of two players wins about 63% of duels


def seats_of(players, *, left=(), ranks=None):
    """By default, the players rank in the order given."""
    ranks = ranks or range(1, len(players) + 1)
    return [SeatResult(p, rank, 0, p in left) for p, rank in zip(players, ranks, strict=True)]


def result_of(players, *, turns=30, **how):
    seats, at = tuple(seats_of(players, **how)), datetime.now(UTC)
    return Result("id", at, RuleSet.STANDARD, GameLength.NORMAL, True, turns > 8, turns, seats)


class Board:
    """The all-time scores."""

    def __init__(self):
        self.scores, self.beaten = {}, {}

    def skill(self, player):
        return self.scores.get(player, Score()).skill

    def play(self, players, **how):
        rated = RatedResult(seats_of(players, **how), self.beaten)
        after = rated.scores_after([self.scores.get(each, Score()) for each in players], 0)
        self.scores.update(zip(players, after, strict=True))
        self.beaten |= rated.newly_beaten()

    def rank(self, player, among):
        return 1 + sum(self.skill(each).rating > self.skill(player).rating for each in among)


def strengths(rng, count):
    return {f"honest {number}": rng.gauss(0, SPREAD) for number in range(count)}


def ranked_by_chance(rng, players, strength):
    """The players from first to last, as the Bradley-Terry model has them finish."""
    return sorted(players, key=lambda each: math.log(rng.expovariate(1)) - strength[each])


def farms(matches):
    """Ways for accounts to do nothing but lose to "farmer": each match's players, and how."""
    alone = [(["farmer", f"puppet {n}"], {}) for n in range(matches)]
    new = [["farmer", *(f"puppet {n} {seat}" for seat in range(3))] for n in range(matches)]
    same = [["farmer", *(f"puppet {(n + seat) % 3}" for seat in range(3))] for n in range(matches)]
    return {
        "new accounts that resign": [(both, {"left": both[1:]}) for both, _ in alone],
        "new accounts that play to the end": alone,
        "one account": [(["farmer", "puppet"], {})] * matches,
        "three new accounts a table": [(table, {}) for table in new],
        "three accounts that take turns at second place": [(table, {}) for table in same],
        "three accounts that share first place": [(t, {"ranks": [1, 1, 3, 4]}) for t in same],
    }
