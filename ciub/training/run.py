"""The rounds of training: each plays some matches and learns from them, and can then be saved."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Final

import numpy as np

from ciub.training.matches import PlayedMatch, play_matches
from ciub.training.odds import learn_odds
from ciub.training.skill import judge_matches, learn_skilled
from ciub.training.values import first_values, learn_values
from domain.bots.model.network import Weights

_MATCHES_IN_A_TASK: Final = 5
_ROUNDS_BY_STRONG: Final = 2
_ROUNDS_TO_LEARN_FROM: Final = 20
_STEPS_FOR_A_MATCH: Final = 1.2
_FIRST_RATE: Final = 2e-3
_ROUNDS_TO_HALVE_THE_RATE: Final = 29.5
_TRACE: Final = 0.8
_FIRST_TRACE: Final = 0.95  # while the guesses are worth little


@dataclass(frozen=True)
class Plan:
    """What decides the weights. The same plan gives the same ones, with any number of cores."""

    seed: int = 1
    rounds: int = 50  # of self-play
    skill_rounds: int = 14
    matches: int = 500  # in a round
    most_dice: int = 12  # in the hands of which the odds network learns all
    odds_steps: int = 36_000

    @property
    def all_rounds(self) -> int:
        return self.rounds + self.skill_rounds


@dataclass
class Progress:
    """How far a plan has got."""

    plan: Plan
    odds: Weights
    values: Weights = field(default_factory=dict)
    rounds: int = 0
    matches: list[PlayedMatch] = field(default_factory=list)
    judged: list[PlayedMatch] = field(default_factory=list)
    skilled: Weights = field(default_factory=dict)

    @property
    def weights(self) -> Weights:
        return {**self.odds, **self.values, **self.skilled}


def saved_progress(checkpoint: Path) -> Progress | None:
    return pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else None


def begin(plan: Plan, pool: Executor) -> Progress:
    rng = np.random.default_rng(plan.seed)
    return Progress(plan, learn_odds(pool, plan.most_dice, plan.odds_steps, rng))


def play_round(progress: Progress, pool: Executor, on_played: Callable[[int], object]) -> None:
    plan, number = progress.plan, progress.rounds
    rng = np.random.default_rng([plan.seed, number, 1])
    seeds = [f"training:{plan.seed}:{number}:{match}" for match in range(plan.matches)]
    tasks = [seeds[n : n + _MATCHES_IN_A_TASK] for n in range(0, len(seeds), _MATCHES_IN_A_TASK)]

    def played(play: Callable[[list[str]], list[PlayedMatch]]) -> Iterator[PlayedMatch]:
        for matches in pool.map(play, tasks):
            on_played(len(matches))
            yield from matches

    if number < plan.rounds:
        weights = None if number < _ROUNDS_BY_STRONG else progress.weights
        progress.matches += played(partial(play_matches, weights))
        _learn_values(progress, rng)
    else:
        progress.judged += played(partial(judge_matches, progress.weights))
        if number == plan.all_rounds - 1:
            progress.skilled = learn_skilled(progress.odds, progress.values, progress.judged, rng)
    progress.rounds += 1


def _learn_values(progress: Progress, rng: np.random.Generator) -> None:
    plan, number = progress.plan, progress.rounds
    # While play changes fast, older matches would teach what no longer holds.
    del progress.matches[: -min(number // 2 + 2, _ROUNDS_TO_LEARN_FROM) * plan.matches]
    progress.values = learn_values(
        progress.odds,
        progress.values or first_values(progress.odds, progress.matches[0], rng),
        progress.matches,
        rng,
        steps=round(_STEPS_FOR_A_MATCH * plan.matches),
        rate=_FIRST_RATE * 0.5 ** (number / _ROUNDS_TO_HALVE_THE_RATE),
        trace=_FIRST_TRACE if number == 0 else _TRACE,
    )


def save(progress: Progress, checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    unfinished = checkpoint.with_suffix(".unfinished")
    unfinished.write_bytes(pickle.dumps(progress))
    unfinished.replace(checkpoint)
