"""The public position, as a bot sees it."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ciub.engine.errors import refusals_as_illegal_moves
from ciub.engine.pieces import Card, Seat, card_of, seat_of
from ciub.engine.recorded import position_in
from domain.bots.odds import card_odds
from domain.game.cards import CardCode
from domain.game.notation import parse_move
from domain.game.picture import listed_moves, picture
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.game.rules import Phase
from domain.game.scoring import standings
from domain.game.supposing import after_sure_moves


class Board:
    """A position, which never changes. It holds neither the seed nor the pile.

    A `Game`, a record or `Client.play_turn` gives one. `str(board)` shows it. Boards that show
    the same are equal, however they came about.
    """

    def __init__(self, position: Position, rulebook: Rulebook, /) -> None:
        self._position = position
        self._rulebook = rulebook

    @classmethod
    def from_record(
        cls, record: str | os.PathLike[str] | bytes | Mapping[str, Any], version: int | None = None
    ) -> "Board":
        """The last position of a record, or that after the move which made the event `version`.

        `record` is a file's path, or JSON, parsed or not. Raises `ValueError` unless it is true.
        """
        return cls(*position_in(record, version))

    # The table

    @property
    def rules(self) -> str:
        return self._position.rules.value

    @property
    def length(self) -> str:
        return self._position.length.value

    @property
    def turn(self) -> int:
        """From 1. Each seat's turn counts as one."""
        return self._position.turn

    @property
    def active_seat(self) -> int | None:
        """None, like the phase, once the game is over."""
        return self._position.active_seat

    @property
    def phase(self) -> str | None:
        return self._position.phase.value if self._position.phase else None

    @property
    def is_last_turn(self) -> bool:
        return self._position.is_last_turn

    @property
    def top_row(self) -> list[Card]:
        return self._displayed(self._position.top_row)

    @property
    def bottom_row(self) -> list[Card]:
        return self._displayed(self._position.bottom_row)

    @property
    def pile_size(self) -> int:
        return self._position.pile_size

    @property
    def removed_cards(self) -> list[str]:
        """The codes of the cards that players have removed from the game, in order."""
        return list(self._position.removed)

    @property
    def supply(self) -> dict[str, int]:
        """How many dice of each colour nobody owns."""
        return {color.value: len(dice) for color, dice in self._position.supply.stacks.items()}

    @property
    def seats(self) -> list[Seat]:
        seats, departed = self._position.seats, self._position.departed
        return [seat_of(seat, number in departed) for number, seat in enumerate(seats)]

    # Playing

    @property
    def legal_moves(self) -> list[str]:
        """The active seat's moves, one die at a time and without `resign`."""
        return list(map(str, self._rulebook.legal_moves(self._position)))

    def after(self, *moves: str) -> "Board":
        """The position after moves that throw and draw nothing. Raises `IllegalMoveError`."""
        with refusals_as_illegal_moves():
            position = after_sure_moves(self._position, map(parse_move, moves), self._rulebook)
        return Board(position, self._rulebook)

    def odds(self) -> dict[str, float]:
        """The active seat's chance to fulfil each card in this turn, if it plays for that alone."""
        return {each.card: each.chance for each in card_odds(self._position)}

    def is_game_over(self) -> bool:
        return self._position.is_over

    def outcome(self) -> list[int] | None:
        """Each seat's rank, from 1, or None until the game is over."""
        return [each.rank for each in standings(self._position)] if self.is_game_over() else None

    def __eq__(self, other: object) -> bool:
        return self._value == other._value if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __str__(self) -> str:
        lines = [
            *picture(self._position),
            *listed_moves(self._rulebook.legal_moves(self._position)),
        ]
        return "\n".join(lines).strip()

    def __repr__(self) -> str:
        return f"<Board turn={self.turn} active_seat={self.active_seat} phase={self.phase}>"

    @cached_property
    def _value(self) -> tuple[Position, type[Rulebook]]:
        """The position without what bears on no move, and the rules."""
        position = self._position
        is_rolling = position.phase is Phase.ROLLING
        plain = replace(
            position,
            dice_thrown=0,
            kept_since_roll=is_rolling and position.has_earned_roll,
            swapped_since_roll=False,
            has_rolled=position.has_rolled and not position.is_over,
            has_claimed=position.has_claimed and not position.is_over,
        )
        return plain, type(self._rulebook)

    def _displayed(self, row: tuple[CardCode, ...]) -> list[Card]:
        return [card_of(card, self._position.marked_by(card)) for card in row]


def position_and_rulebook(board: Board) -> tuple[Position, Rulebook]:
    """What a board is made of, for the rest of the engine."""
    if not isinstance(board, Board):
        raise TypeError(f"a Board is needed, such as game.board, and not a {type(board).__name__}")
    return board._position, board._rulebook  # noqa: SLF001
