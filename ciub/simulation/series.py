"""A seeded series of matches between bots, and its figures."""

import hashlib
import math
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from statistics import NormalDist
from typing import Any, Final

from ciub.parallel import in_parallel
from ciub.simulation.own_bots import BotFailure, is_own_bot, own_strategy
from domain.bots.self_play import Strategy, play_game, strategy
from domain.game.chance import Chance
from domain.game.moves import Move
from domain.game.position import Position
from domain.game.rules import GameLength, RuleSet
from domain.game.scoring import standings

CONFIDENCE: Final = 0.95
PERCENTILES: Final = {"p50": 50, "p90": 90, "p99": 99, "max": 100}


@dataclass(frozen=True)
class Series:
    """What a simulation plays. The same series always gives the same matches."""

    bots: tuple[str, ...]
    rules: RuleSet
    length: GameLength
    seed: int


@dataclass
class BotResults:
    """One bot's results. A first place that is shared counts as that share of a win."""

    wins: float = 0.0
    points: int = 0
    microseconds: Counter[int] = field(default_factory=Counter)  # moves, by their CPU time

    def add(self, other: "BotResults") -> None:
        self.wins += other.wins
        self.points += other.points
        self.microseconds.update(other.microseconds)


def play_series(
    series: Series, matches: int, workers: int
) -> Iterator[tuple[int, list[BotResults]]]:
    """Plays the matches, and yields each one's turns and its bots' results. Raises `BotFailure`."""
    return in_parallel(partial(_play, series), range(matches), workers)


def _play(series: Series, number: int) -> tuple[int, list[BotResults]]:
    """Plays one match. Returns its turns, and the results in the order that the bots were named."""
    key = hashlib.sha256(f"{series.seed}:{number}".encode()).digest()
    rng, players = random.Random(key), len(series.bots)
    results = [BotResults() for _ in series.bots]
    seated = [(seat - number) % players for seat in range(players)]
    strategies = [_timed(_strategy(series.bots[bot], rng), results[bot]) for bot in seated]
    if any(map(is_own_bot, series.bots)):
        random.seed(hashlib.sha256(key).digest())  # so that such a bot repeats its choices too
    try:
        final = play_game(strategies, series.rules, Chance(key, series.length, players))
    except BotFailure as failure:
        raise BotFailure(f"in match {number + 1}, {failure.message}", failure.details) from None
    ranking = standings(final)
    winners = sum(standing.rank == 1 for standing in ranking)
    for bot, standing in zip(seated, ranking, strict=True):
        results[bot].wins = (standing.rank == 1) / winners
        results[bot].points = standing.points
    return final.turn, results


def _strategy(name: str, rng: random.Random) -> Strategy:
    return own_strategy(name) if is_own_bot(name) else strategy(name, rng)


def _timed(choose: Strategy, result: BotResults) -> Strategy:
    def timed(position: Position) -> Move:
        start = time.thread_time_ns()
        move = choose(position)
        result.microseconds[(time.thread_time_ns() - start) // 1000] += 1
        return move

    return timed


def report_on(
    series: Series, matches: int, played: Iterable[tuple[int, list[BotResults]]]
) -> dict[str, Any]:
    """Sums up the played matches, as the JSON that `ciub simulate --json` prints."""
    totals, all_turns, most_turns = [BotResults() for _ in series.bots], 0, 0
    for turns, results in played:
        all_turns, most_turns = all_turns + turns, max(most_turns, turns)
        for total, result in zip(totals, results, strict=True):
            total.add(result)
    return {
        "matches": matches,
        "rules": series.rules,
        "length": series.length,
        "seed": series.seed,
        "meanTurns": round(all_turns / matches, 2),
        "mostTurns": most_turns,
        "confidence": CONFIDENCE,
        "bots": [
            {
                "bot": name,
                "wins": round(total.wins, 4),
                "winRate": round(total.wins / matches, 4),
                "winRateInterval": [round(end, 4) for end in wilson_interval(total.wins, matches)],
                "meanPoints": round(total.points / matches, 2),
                "moves": total.microseconds.total(),
                "moveMilliseconds": {
                    label: percentile(total.microseconds, percent) / 1000
                    for label, percent in PERCENTILES.items()
                },
            }
            for name, total in zip(series.bots, totals, strict=True)
        ],
    }


def wilson_interval(wins: float, matches: int) -> tuple[float, float]:
    """Wilson's confidence interval for a win rate.

    Unlike the normal approximation, it is sound for rates near 0 and 1.
    """
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = wins + z * z / 2
    reach = z * math.sqrt(wins * (matches - wins) / matches + z * z / 4)
    scale = matches + z * z
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


def percentile(counts: Counter[int], percent: int) -> int:
    """The least value that this share of the counted values does not exceed."""
    left = counts.total() * percent
    for value in sorted(counts):
        left -= counts[value] * 100
        if left <= 0:
            return value
    return 0
