"""Teaching the skill network how matches between bots of all levels end."""

import random
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from ciub.training.descent import cross_entropy, descend, first_weights
from ciub.training.matches import random_table, remember_all_chances
from domain.analysis.loss import Mistake, accuracy_of, mistake_in
from domain.analysis.skill import Skill
from domain.bots.champion import choose as champion
from domain.bots.choose import choose_move
from domain.bots.model.model import Model, final_worths
from domain.bots.model.network import Array, Weights, skill_network
from domain.bots.self_play import play_game
from domain.game import moves
from domain.game.position import Position
from domain.match.options import BotLevel

_BETWEEN_EQUALS: Final = 0.6
_UNITS: Final = 24
_BATCH: Final = 512
_STEPS: Final = 6_000
_RATE: Final = 3e-3
_DECAY: Final = 2e-4  # a match is one result, however many turns it has


class JudgedMatch(NamedTuple):
    """The inputs of the skill network as each turn starts, and each seat's share of the win."""

    features: Array  # by seat, turn and feature
    result: Array


def judge_matches(
    weights: Weights, seeds: list[str], level: BotLevel | None = None
) -> list[JudgedMatch]:
    """A match for each seed, between bots of one level, or else of levels that the seed picks."""
    remember_all_chances()
    model = Model(weights)
    return [_Judge(model, random.Random(seed)).play(level) for seed in seeds]


def learn_skill(matches: Sequence[JudgedMatch], rng: np.random.Generator) -> Weights:
    tables = []
    for players in sorted({len(match.result) for match in matches}):
        alike = [match for match in matches if len(match.result) == players]
        results = [np.repeat(m.result[:, None], m.features.shape[1], axis=1) for m in alike]
        tables.append((np.hstack([m.features for m in alike]), np.hstack(results)))
    turns = np.array([results.shape[1] for _, results in tables])

    def loss(weights: Weights) -> Array:
        features, results = tables[rng.choice(len(tables), p=turns / turns.sum())]
        batch = rng.integers(results.shape[1], size=_BATCH)
        surprise = cross_entropy(skill_network(weights, features[:, batch]), results[:, batch])
        return surprise.mean() + _DECAY * sum((each**2).sum() for each in weights.values())  # type: ignore[no-any-return]

    shapes = {
        "skill.seat": (matches[0].features.shape[-1], _UNITS),
        "skill.seat.bias": (_UNITS,),
        "skill.out": (_UNITS, 2),
    }
    return descend(loss, first_weights(shapes, rng), min(_STEPS, 10 * len(matches)), _RATE)


class _Judge:
    """Plays all seats of one match, and judges their turns as a review would."""

    def __init__(self, model: Model, rng: random.Random) -> None:
        self._model = model
        self._rng = rng
        self._skill = Skill(model)
        self._levels: list[BotLevel] = []
        self._features: list[Array] = []
        self._mistakes: list[Mistake] = []

    def play(self, level: BotLevel | None) -> JudgedMatch:
        rules, chance = random_table(self._rng)
        self._levels = self._rng.choices(list(BotLevel), k=chance.players)
        if level or self._rng.random() < _BETWEEN_EQUALS:
            self._levels = [level or self._levels[0]] * chance.players
        end = play_game([self._choose] * chance.players, rules, chance)
        result = [worth.chance for worth in final_worths(end).values()]
        return JudgedMatch(np.stack(self._features, axis=1).astype("f"), np.array(result, "f"))

    def _choose(self, position: Position) -> moves.Move:
        seat, level = position.mover, self._levels[position.mover]
        if position.turn > len(self._features):
            self._features.append(self._skill.features(position)[1])
            self._mistakes = []
        if level is BotLevel.CHAMPION:
            move = champion.choose(position, self._model)
        else:
            move = choose_move(position, level, self._rng)
            if self._skill.is_open(seat) and (mistake := mistake_in(position, move, self._model)):
                self._mistakes.append(mistake)
        if isinstance(move, moves.End):
            self._skill.add(seat, accuracy_of(self._mistakes))
        return move
