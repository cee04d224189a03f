"""How often the odds are exact, how good the estimates are, and what the largest hands cost STRONG.

Run it from the repository's root: python -m benchmarks.bots
Win rates and move times come from `ciub simulate`.
"""

import math
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, quantiles

from domain.bots.odds import card_odds
from domain.bots.self_play import play_game, strategy
from domain.bots.strong import choose as strong
from domain.game.moves import TurnMove
from domain.game.position import Position
from domain.game.rules import Phase, RuleSet
from tests.support.hands import EVERY_COLOR, after, frequency, holding, luck

MATCHES, ESTIMATES, TURNS = 4, 60, 400
COSTLIEST_CARDS = {"bottom": "C4 B10 C5 C9 C10", "top": "B4 C6 B3 C8 B2"}


def main() -> None:
    for rules in RuleSet:
        print(rules)
        # Before anything else runs, so that each process starts with empty caches.
        for dice in (5, 9, 12, 20, 29):
            odds, move = (
                _in_a_new_process(each, rules, dice) for each in (card_odds, strong.choose)
            )
            print(f"  {dice:2} dice, cold: slowest odds {odds:.2f} s, slowest move {move:.2f} s")
    for rules in RuleSet:
        print(rules)
        _report_odds(_rolling_positions(rules))


def _in_a_new_process(think: Callable[[Position], object], rules: RuleSet, dice: int) -> float:
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_slowest_in_a_turn, think, rules, dice).result()


def _slowest_in_a_turn(think: Callable[[Position], object], rules: RuleSet, dice: int) -> float:
    hand = " ".join(random.Random(dice).sample(EVERY_COLOR.split(), dice))
    position = holding(hand, rules=rules, phase=Phase.PREPARING, **COSTLIEST_CARDS)
    slowest = 0.0
    while position.active_seat == 0:
        slowest = max(slowest, _seconds(think, position))
        position = after(position, strong.choose(position), luck(dice, players=4))
    return slowest


def _seconds(think: Callable[[Position], object], position: Position) -> float:
    start = time.process_time()
    think(position)
    return time.process_time() - start


def _rolling_positions(rules: RuleSet) -> list[Position]:
    """From matches of STRONG against MEDIUM, wherever a tray could still change."""
    positions = []

    def watched(name: str) -> Callable[[Position], TurnMove]:
        choose = strategy(name, random.Random(0))

        def watch(position: Position) -> TurnMove:
            if position.phase in (Phase.PREPARING, Phase.ROLLING):
                positions.append(position)
            return choose(position)

        return watch

    for number in range(MATCHES):
        play_game([watched("STRONG"), watched("MEDIUM")], rules, luck(number))
    return positions


def _report_odds(positions: list[Position]) -> None:
    cuts = quantiles([1000 * _seconds(card_odds, position) for position in positions], n=100)
    print(f"  odds of {len(positions)} boards: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.0f} ms")
    figures = [(position, odds) for position in positions for odds in card_odds(position)]
    open_ones = [odds.exact for _, odds in figures if 0 < odds.chance < 1]
    print(f"  exact: {fmean(odds.exact for _, odds in figures):.0%} of all figures,", end=" ")
    print(f"{fmean(open_ones):.0%} of those between 0 and 1")

    doubtful = [(p, odds) for p, odds in figures if not odds.exact and 0.05 < odds.chance < 0.95]
    sample = random.Random(0).sample(doubtful, ESTIMATES)
    errors = [odds.chance - frequency(position, odds.card, TURNS) for position, odds in sample]
    noise = fmean(math.sqrt(2 / math.pi * o.chance * (1 - o.chance) / TURNS) for _, o in sample)
    print(
        f"  estimate less frequency: mean {fmean(errors):+.3f}, "
        f"mean size {fmean(map(abs, errors)):.3f} (sampling alone: {noise:.3f}), "
        f"largest {max(errors, key=abs):+.3f}"
    )


if __name__ == "__main__":
    main()
