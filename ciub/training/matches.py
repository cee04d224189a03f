"""Playing the matches that the value network learns from."""

import random
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from msgspec.structs import replace

from domain.bots.champion import choose as champion
from domain.bots.model.encoding import Row, Skill, encode
from domain.bots.model.model import Model, final_worths
from domain.bots.model.network import Array, Weights
from domain.bots.probability.face_race import remember
from domain.bots.self_play import RANDOM, play_game, strategy
from domain.game.cards import CardCode
from domain.game.chance import Chance
from domain.game.moves import Move, Roll
from domain.game.position import Position
from domain.game.rules import GameLength, Phase, RuleSet

_PLAYERS: Final = {2: 0.6, 3: 0.22, 4: 0.18}
_STANDARD: Final = 0.65
_NORMAL: Final = 0.7
# Both bring up positions that the model would avoid, but must judge in a search or a review.
_RANDOM_MOVES: Final = 0.04  # of those between rolls
_OPENED_BY_OTHERS: Final = 0.2
_MOST_TURNS_BY_OTHERS: Final = 30
UNSEEN: Final = 0.5
_CHANCES_TO_REMEMBER: Final = 5_000_000


class PlayedMatch(NamedTuple):
    """The positions of a match before and after each preparing, and how it ended."""

    rows: Array
    movers: Array
    is_followed: Array  # by the play to be learnt, as far as the next position
    result: Array  # by seat: its share of the win, and its lead


def play_matches(weights: Weights | None, seeds: list[str]) -> list[PlayedMatch]:
    """A match of CHAMPION against itself for each seed, or without weights, of STRONG."""
    remember_all_chances()
    model = Model(weights) if weights else None
    return [_Player(model, random.Random(seed)).play() for seed in seeds]


def random_table(rng: random.Random) -> tuple[RuleSet, Chance]:
    [players] = rng.choices(list(_PLAYERS), list(_PLAYERS.values()))
    rules = RuleSet.STANDARD if rng.random() < _STANDARD else RuleSet.DESIGNER
    length = GameLength.NORMAL if rng.random() < _NORMAL else GameLength.SHORT
    return rules, Chance(rng.randbytes(32), length, players)


def remember_all_chances() -> None:
    """Spends up to 1 GB in this process on never estimating a chance twice."""
    remember(_CHANCES_TO_REMEMBER)


class Notes:
    """The positions of a match in play that are to be learnt from.

    `unseen` is the share of cards just drawn that are left out, as they are when a move is weighed.
    """

    def __init__(self, rng: random.Random, unseen: float = UNSEEN) -> None:
        self._rng = rng
        self._unseen = unseen
        self._rows: list[Row] = []
        self._movers: list[int] = []
        self._is_followed: list[bool] = []
        self._seen: tuple[CardCode, ...] = ()

    def add(
        self, position: Position, move: Move, skills: Sequence[Skill] = (), is_random: bool = False
    ) -> None:
        """Takes each move that is made, with the position before it."""
        if not position.has_rolled:
            self._note(position, skills)
        if is_random and self._is_followed:
            self._is_followed[-1] = False
        if position.phase is Phase.PREPARING and isinstance(move, Roll):
            self._note(replace(position, phase=Phase.ROLLING), skills)

    def match(self, end: Position) -> PlayedMatch:
        return PlayedMatch(
            np.array(self._rows, np.int16),
            np.array(self._movers, np.int8),
            np.array(self._is_followed),
            np.array(list(final_worths(end).values()), "f"),
        )

    def _note(self, position: Position, skills: Sequence[Skill]) -> None:
        seen, self._seen = self._seen, position.displayed
        if seen and self._rng.random() < self._unseen:
            position = replace(position, top_row=tuple(c for c in position.top_row if c in seen))
        self._rows.append(encode(position, skills).row)
        self._movers.append(position.mover)
        self._is_followed.append(True)


class _Player:
    """Plays all seats of one match."""

    def __init__(self, model: Model | None, rng: random.Random) -> None:
        self._model = model
        self._rng = rng
        self._strong, self._random = strategy("STRONG", rng), strategy(RANDOM, rng)
        self._other = strategy(rng.choice(["EASY", "MEDIUM", "STRONG"]), rng)
        is_opened = model and rng.random() < _OPENED_BY_OTHERS
        self._first_turn = rng.randint(2, _MOST_TURNS_BY_OTHERS) if is_opened else 1
        self._notes = Notes(rng)

    def play(self) -> PlayedMatch:
        rules, chance = random_table(self._rng)
        return self._notes.match(play_game([self._choose] * chance.players, rules, chance))

    def _choose(self, position: Position) -> Move:
        if position.turn < self._first_turn and position.pile_size:
            return self._other(position)
        is_random = position.phase is not Phase.ROLLING and self._rng.random() < _RANDOM_MOVES
        if is_random:
            move = self._random(position)
        else:
            move = champion.choose(position, self._model) if self._model else self._strong(position)
        self._notes.add(position, move, is_random=is_random)
        return move
