"""A whole game, with its dice and its pile."""

import hashlib
import secrets
from functools import reduce
from typing import Literal, Self

from msgspec.structs import replace

from ciub.engine.board import Board, position_and_rulebook
from ciub.engine.errors import IllegalMoveError, refusals_as_illegal_moves
from domain.game.chance import Chance, ChanceFrom
from domain.game.evolve import evolve
from domain.game.notation import parse_move
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from domain.game.setup import opening
from domain.match.versions import current_rulebook


class Game:
    """A game under the server's own rules. The same `seed` and moves give the same dice."""

    def __init__(
        self,
        players: int = 2,
        *,
        seed: int | None = None,
        rules: Literal["STANDARD", "DESIGNER"] = "STANDARD",
        length: Literal["NORMAL", "SHORT"] = "NORMAL",
    ) -> None:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise ValueError(f"a game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        chance = Chance(_key(seed), GameLength(length.upper()), players)
        rulebook, rule_set = current_rulebook(), RuleSet(rules.upper())
        position = opening(rule_set, chance.length, rulebook.set_up(rule_set, chance))
        self._begin(position, rulebook, chance)

    @classmethod
    def from_board(cls, board: Board, *, seed: int | None = None) -> Self:
        """A game that goes on from a position, with fresh dice and a pile of the unseen cards."""
        position, rulebook = position_and_rulebook(board)
        position = replace(position, dice_thrown=0)  # so that equal boards get the same dice
        chance = ChanceFrom(_key(seed), position.length, len(position.seats), position)
        game = cls.__new__(cls)
        cls._begin(game, position, rulebook, chance)
        return game

    def _begin(self, position: Position, rulebook: Rulebook, chance: Chance) -> None:
        self._rulebook, self._chance = rulebook, chance
        self._positions = [position]
        self._moves: list[str] = []

    def __copy__(self) -> Self:
        """An independent game with the same past, and the same dice to come."""
        game = type(self).__new__(type(self))
        vars(game).update(vars(self), _positions=self._positions.copy(), _moves=self._moves.copy())
        return game

    @property
    def board(self) -> Board:
        """The present position."""
        return Board(self._positions[-1], self._rulebook)

    @property
    def legal_moves(self) -> list[str]:
        return self.board.legal_moves

    @property
    def move_stack(self) -> list[str]:
        """The moves so far, each in its standard notation."""
        return self._moves.copy()

    def push(self, move: str) -> None:
        """Makes a move for the active seat. Raises `IllegalMoveError`."""
        position = self._positions[-1]
        if position.is_over:
            raise IllegalMoveError("the game is over")
        with refusals_as_illegal_moves():
            parsed = parse_move(move)
            events = self._rulebook.decide(position, position.mover, parsed, self._chance)
        self._positions.append(reduce(evolve, events, position))
        self._moves.append(str(parsed))

    def pop(self) -> str:
        """Takes the last move back, and returns it. Raises `IndexError` if there is none."""
        move = self._moves.pop()
        self._positions.pop()
        return move

    def is_game_over(self) -> bool:
        return self._positions[-1].is_over


def _key(seed: int | None) -> bytes:
    return secrets.token_bytes() if seed is None else hashlib.sha256(f"{seed}".encode()).digest()
