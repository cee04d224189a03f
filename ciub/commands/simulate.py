"""`ciub simulate`: bots against each other, without a server."""

import hashlib
import json
import math
import random
import signal
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any, Final

import click
from tqdm import tqdm

from domain.bots.self_play import STRATEGY_NAMES, Strategy, play_game, strategy
from domain.game.chance import Chance
from domain.game.moves import TurnMove
from domain.game.position import Position
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from domain.game.scoring import standings

_CONFIDENCE: Final = 0.95
_PERCENTILES: Final = {"p50": 50, "p90": 90, "p99": 99, "max": 100}
_MOST_MATCHES: Final = 100_000
_MOST_WORKERS: Final = 61  # what a process pool allows on every system


@dataclass(frozen=True)
class Series:
    bots: tuple[str, ...]
    rules: RuleSet
    length: GameLength
    seed: int


@dataclass
class Tally:
    """One bot's results. A first place that is shared counts as that share of a win."""

    wins: float = 0.0
    points: int = 0
    microseconds: Counter[int] = field(default_factory=Counter)  # moves, by their CPU time

    def add(self, other: "Tally") -> None:
        self.wins += other.wins
        self.points += other.points
        self.microseconds.update(other.microseconds)


class _Name(click.Choice[str]):
    """Takes any letter case, and shows the names as the API spells them."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).strip().upper()


@click.command()
@click.argument("bots", nargs=-1, type=_Name(STRATEGY_NAMES), metavar="[BOT BOT [BOT [BOT]]]")
@click.option(
    "--matches",
    type=click.IntRange(1, _MOST_MATCHES),
    default=100,
    show_default=True,
    help="How many matches to play.",
)
@click.option(
    "--rules", type=_Name(RuleSet), default="STANDARD", show_default=True, help="The rule set."
)
@click.option(
    "--length", type=_Name(GameLength), default="NORMAL", show_default=True, help="The game length."
)
@click.option("--seed", default=0, show_default=True, help="The same seed plays the same matches.")
@click.option(
    "--workers",
    type=click.IntRange(1, _MOST_WORKERS),
    default=1,
    show_default=True,
    help="How many processes play. It does not change who wins.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def simulate(
    bots: tuple[str, ...],
    matches: int,
    rules: str,
    length: str,
    seed: int,
    workers: int,
    as_json: bool,
) -> None:
    """Play bots against each other, and report win rates and move times.

    Each BOT is RANDOM, EASY, MEDIUM or STRONG. With none, STRONG plays MEDIUM. The bots move on
    by one seat after every match. No server is needed.
    """
    bots = bots or ("STRONG", "MEDIUM")
    if not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise click.UsageError(
            f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} bots, not {len(bots)}"
        )
    series = Series(bots, RuleSet(rules), GameLength(length), seed)
    played = tqdm(
        _play_all(series, matches, workers), total=matches, unit="match", leave=False, disable=None
    )
    report = _report(series, matches, played)
    click.echo(json.dumps(report, indent=2) if as_json else _table(report))


def _play_all(series: Series, matches: int, workers: int) -> Iterator[tuple[int, list[Tally]]]:
    arguments = [series] * matches, range(matches)
    if workers == 1:
        yield from map(_play, *arguments)
        return
    # Ctrl-C is for this process alone, which then cancels the matches that have not begun.
    pool = ProcessPoolExecutor(
        min(workers, matches), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield from pool.map(_play, *arguments)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(series: Series, number: int) -> tuple[int, list[Tally]]:
    """The number of turns, and each bot's tally in the order in which the bots were named."""
    key = hashlib.sha256(f"{series.seed}:{number}".encode()).digest()
    rng, players = random.Random(key), len(series.bots)
    tallies = [Tally() for _ in series.bots]
    seated = [(seat - number) % players for seat in range(players)]
    strategies = [_timed(strategy(series.bots[bot], rng), tallies[bot]) for bot in seated]
    final = play_game(strategies, series.rules, Chance(key, series.length, players))
    ranking = standings(final)
    winners = sum(standing.rank == 1 for standing in ranking)
    for bot, standing in zip(seated, ranking, strict=True):
        tallies[bot].wins = (standing.rank == 1) / winners
        tallies[bot].points = standing.points
    return final.turn, tallies


def _timed(choose: Strategy, tally: Tally) -> Strategy:
    def timed(position: Position) -> TurnMove:
        start = time.thread_time_ns()
        move = choose(position)
        tally.microseconds[(time.thread_time_ns() - start) // 1000] += 1
        return move

    return timed


def _report(
    series: Series, matches: int, played: Iterable[tuple[int, list[Tally]]]
) -> dict[str, Any]:
    totals, all_turns = [Tally() for _ in series.bots], 0
    for turns, tallies in played:
        all_turns += turns
        for total, tally in zip(totals, tallies, strict=True):
            total.add(tally)
    return {
        "matches": matches,
        "rules": series.rules,
        "length": series.length,
        "seed": series.seed,
        "meanTurns": round(all_turns / matches, 2),
        "confidence": _CONFIDENCE,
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
                    for label, percent in _PERCENTILES.items()
                },
            }
            for name, total in zip(series.bots, totals, strict=True)
        ],
    }


def wilson_interval(wins: float, matches: int) -> tuple[float, float]:
    """Unlike the normal approximation, it is sound for rates near 0 and 1."""
    z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)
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


def _table(report: dict[str, Any]) -> str:
    times = "".join(f"{label + ' ms':>9}" for label in _PERCENTILES)
    lines = [
        "Matches: {matches}, rules: {rules}, length: {length}, seed: {seed}, "
        "mean turns: {meanTurns:.1f}".format(**report),
        "",
        f"{'bot':<7}{'wins':>7}{f'{_CONFIDENCE:.0%} interval':>18}{'points':>8}{times}",
    ]
    for bot in report["bots"]:
        interval = "{:.1%} to {:.1%}".format(*bot["winRateInterval"])
        times = "".join(f"{each:>9.2f}" for each in bot["moveMilliseconds"].values())
        lines.append(
            f"{bot['bot']:<7}{bot['winRate']:>7.1%}{interval:>18}{bot['meanPoints']:>8.1f}{times}"
        )
    return "\n".join(lines)
