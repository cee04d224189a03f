"""Teaching the value network how matches go between bots of all levels, given their accuracy."""

import math
import random
from collections.abc import Sequence
from typing import Final

import numpy as np

from ciub.training.matches import UNSEEN, Notes, PlayedMatch, random_table, remember_all_chances
from ciub.training.values import learn_values
from domain.analysis.loss import Mistake, accuracy_of, mistake_in
from domain.analysis.skill import Skills
from domain.bots.champion import choose as champion
from domain.bots.choose import choose_move
from domain.bots.model.model import SKILLED, Model
from domain.bots.model.network import Weights
from domain.bots.self_play import play_game
from domain.game import moves
from domain.game.position import Position
from domain.match.options import BotLevel

_BETWEEN_EQUALS: Final = 0.7
_STEPS_FOR_A_MATCH: Final = 0.4
_RATES: Final = (2e-3, 5e-4)
_TRACE: Final = 0.85


def judge_matches(
    weights: Weights, seeds: list[str], level: BotLevel | None = None, unseen: float = UNSEEN
) -> list[PlayedMatch]:
    """A match for each seed, between bots of one level, or else of levels that the seed picks."""
    remember_all_chances()
    model = Model(weights)
    return [_Judge(model, random.Random(seed), level, unseen).play() for seed in seeds]


def learn_skilled(
    odds: Weights, values: Weights, matches: Sequence[PlayedMatch], rng: np.random.Generator
) -> Weights:
    """The value network's second set of weights, which start as CHAMPION's."""
    steps = math.ceil(_STEPS_FOR_A_MATCH * len(matches))
    for rate in _RATES:
        values = learn_values(odds, values, matches, rng, steps=steps, rate=rate, trace=_TRACE)
    return {SKILLED + name: array for name, array in values.items()}


class _Judge:
    """Plays all seats of one match, and judges their turns as a review would."""

    def __init__(
        self, model: Model, rng: random.Random, level: BotLevel | None, unseen: float
    ) -> None:
        self._model = model
        self._rng = rng
        self._rules, self._chance = random_table(rng)
        players = self._chance.players
        self._levels = rng.choices(list(BotLevel), k=players)
        if level or rng.random() < _BETWEEN_EQUALS:
            self._levels = [level or self._levels[0]] * players
        self._skills = Skills.unknown(players)
        self._notes = Notes(rng, unseen)
        self._mistakes: list[Mistake] = []

    def play(self) -> PlayedMatch:
        seats = [self._choose] * len(self._levels)
        return self._notes.match(play_game(seats, self._rules, self._chance))

    def _choose(self, position: Position) -> moves.Move:
        seat, level = position.mover, self._levels[position.mover]
        if level is BotLevel.CHAMPION:
            move = champion.choose(position, self._model)
        else:
            move = choose_move(position, level, self._rng)
            if self._skills.is_open(seat) and (mistake := mistake_in(position, move, self._model)):
                self._mistakes.append(mistake)
        self._notes.add(position, move, self._skills.by_seat())
        if isinstance(move, moves.End):
            self._skills = self._skills.after(seat, accuracy_of(self._mistakes))
            self._mistakes = []
        return move
