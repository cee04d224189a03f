"""Whether the review's figures hold: python -m benchmarks.analysis [MATCHES]"""

import math
import random
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime
from statistics import correlation, fmean, median, stdev, variance
from typing import NamedTuple

from ciub.parallel import cores, in_parallel
from ciub.simulation.demo_matches import DemoMatch
from domain.analysis.analysis import SeatAnalysis
from domain.analysis.review import analyse
from domain.bots.self_play import STRATEGY_NAMES, strategy
from domain.game.rules import RuleSet
from domain.match import commands
from domain.match.entry import Entry
from domain.match.options import Options

# Each pairing's share of MATCHES.
PAIRINGS = {
    ("CHAMPION", "CHAMPION"): 1,
    ("STRONG", "STRONG"): 1,
    ("MEDIUM", "MEDIUM"): 1,
    ("EASY", "EASY"): 1 / 6,
}


class Played(NamedTuple):
    margin: int
    seats: tuple[SeatAnalysis, ...]
    seconds: float

    @property
    def luck(self) -> float:
        return self.seats[0].luck - self.seats[1].luck


def match_of(bots: tuple[str, ...], options: Options, rng: random.Random) -> list[Entry]:
    now = datetime.now(UTC)
    demo = DemoMatch("0", options, now, rng)
    for seat in range(1, len(bots)):
        demo.send(str(seat), commands.Join(), now)
    strategies = [strategy(bot, rng) for bot in bots]
    while not demo.match.has_ended:
        position = demo.match.position
        move = strategies[position.mover](position)
        demo.send(str(position.mover), commands.Play(str(move)), now)
    return demo.entries


def play(job: tuple[RuleSet, tuple[str, str], int]) -> Played:
    rules, bots, _ = job
    options = Options(max_players=2, rules=rules, auto_start=True)
    entries = match_of(bots, options, random.Random(repr(job)))
    first, second = entries[-1].event.standings
    began = time.process_time()
    return Played(first.points - second.points, analyse(entries).seats, time.process_time() - began)


def report(rules: RuleSet, matches: int) -> None:
    seats = defaultdict(list)
    print(f"\n{rules}\n\n| pairing | matches | correlation | matches saved | CPU: median, most |")
    for bots, share in PAIRINGS.items():
        jobs = [(rules, bots, number) for number in range(max(int(matches * share), 3))]
        played = list(in_parallel(play, jobs, cores()))
        for each in played:
            for bot, seat in zip(bots, each.seats, strict=True):
                seats[bot].append(seat)
        margins, lucks = [each.margin for each in played], [each.luck for each in played]
        # The matches that it takes to tell two bots apart go with the margin's variance.
        saved = 1 - variance(each.margin - each.luck for each in played) / variance(margins)
        seconds = [each.seconds for each in played]
        explained = f"{correlation(lucks, margins):.3f} | {saved:.0%}"
        cost = f"{median(seconds):.2f} s, {max(seconds):.1f} s"
        print(f"| {', '.join(bots)} | {len(played)} | {explained} | {cost} |", flush=True)
    print("\n| bot | seats | mean luck | in standard errors | loss a turn | accuracy |")
    for bot in filter(seats.get, STRATEGY_NAMES):
        lucks = [seat.luck for seat in seats[bot]]
        errors = fmean(lucks) / (stdev(lucks) / math.sqrt(len(lucks)))
        loss = fmean(turn.loss for seat in seats[bot] for turn in seat.turns)
        accuracy = fmean(seat.accuracy for seat in seats[bot] if seat.accuracy is not None)
        luck = f"{fmean(lucks):.2f} | {errors:.1f}"
        print(f"| {bot} | {len(lucks)} | {luck} | {loss:.2f} | {accuracy:.0f} |", flush=True)


if __name__ == "__main__":
    for rule_set in RuleSet:
        report(rule_set, int(sys.argv[1]) if len(sys.argv) > 1 else 400)
