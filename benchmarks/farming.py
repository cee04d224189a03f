"""What the rule of rating gives a farm, and what it costs honest players.

Run it from the repository's root: python -m benchmarks.farming
"""

import math
import random
from copy import deepcopy
from statistics import fmean

from openskill.models import BradleyTerryFull

from benchmarks.harness import report, report_ratio, spread
from projections.ratings.skill import Skill
from tests.support.ratings import Board, farms, ranked_by_chance, strengths

SEEDS, PLAYERS, MATCHES, FARMED = 5, 300, 9000, 60
MODEL = BradleyTerryFull()


class PlainBoard(Board):
    """The model alone, in which every comparison counts."""

    def __init__(self) -> None:
        self.skills: dict[str, Skill] = {}

    def skill(self, player: str) -> Skill:
        return self.skills.get(player, Skill())

    def play(self, players: list[str], ranks: list[int] | None = None, **_: object) -> None:
        teams = MODEL.rate([[MODEL.rating(*self.skill(each))] for each in players], ranks=ranks)
        for player, (rating,) in zip(players, teams, strict=True):
            self.skills[player] = Skill(rating.mu, rating.sigma)


def log_loss(board: Board, matches: list[list[str]]) -> float:
    """Plays the matches, and predicts each one's first two places before it."""
    losses = []
    for players in matches:
        ahead, behind = map(board.skill, players[:2])
        doubt = math.hypot(ahead.deviation, behind.deviation, MODEL.beta, MODEL.beta)
        losses.append(math.log1p(math.exp((behind.mean - ahead.mean) / doubt)))
        board.play(players)
    return fmean(losses)


def honest_matches(seed: int, sizes: list[int], visitors: float = 0) -> list[list[str]]:
    """`visitors` is the share of matches with someone who plays only once."""
    rng = random.Random(seed)
    strength = strengths(rng, PLAYERS + MATCHES)
    regulars, newcomers = list(strength)[:PLAYERS], list(strength)[PLAYERS:]
    tables = [rng.sample(regulars, rng.choice(sizes)) for _ in range(MATCHES)]
    tables = [[newcomers.pop(), *t[1:]] if rng.random() < visitors else t for t in tables]
    return [ranked_by_chance(rng, table, strength) for table in tables]


def main() -> None:
    fields = {"duels": ([2], 0), "2 to 4 seats": ([2, 3, 4], 0), "duels, 30% visitors": ([2], 0.3)}
    for name, field in fields.items():
        runs = [honest_matches(seed, *field) for seed in range(SEEDS)]
        losses = [log_loss(Board(), each) / log_loss(PlainBoard(), each) for each in runs]
        report_ratio(f"log loss over the plain model's, {name}", losses, at_most=1.02)
        print(f"  {spread(losses, 4)}")
    honest = list(strengths(random.Random(), PLAYERS))
    boards = [[kind() for _ in range(SEEDS)] for kind in (Board, PlainBoard)]
    for of_a_kind in boards:
        for seed, board in enumerate(of_a_kind):
            log_loss(board, honest_matches(seed, [2]))
    for name, farm in farms(FARMED).items():
        ours, plain = ([rank_after(deepcopy(b), farm, honest) for b in each] for each in boards)
        figures = f"{spread(ours, 0)}, and {spread(plain, 0)} in the plain model"
        report(f"rank after {name}", figures, f"over {PLAYERS // 4}", min(ours) > PLAYERS // 4)


def rank_after(board: Board, farm: list[tuple[list[str], dict]], honest: list[str]) -> int:
    for players, how in farm:
        board.play(players, **how)
    return board.rank("farmer", honest)


if __name__ == "__main__":
    main()
