"""Making the engine's `Board` from what a server says of a match, and staging moves on it."""

from collections.abc import Callable
from typing import Final

from ciub.client.errors import Json
from ciub.engine import Board, IllegalMoveError
from domain.game.dice import Die, DieStatus, Face
from domain.game.position import Position, Seat
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.supply import Supply
from domain.game.supposing import MAX_MOVES
from domain.match.versions import current_rulebook

BOARD_FIELDS: Final = """
    rules length
    board {
        phase isLastTurn pileSize opusMagnumSeat hasRolled hasEarnedRoll hasClaimed
        topRow { card { code } markedBy }
        bottomRow { card { code } markedBy }
        removedCards { code }
        seats { number points hasLeft cards { code } dice { code status face } }
    }
"""


def board_of(match: Json) -> Board:
    board = match["board"]
    markers = {
        each["markedBy"]: each["card"]["code"] for each in board["topRow"] + board["bottomRow"]
    }
    seats = tuple(_seat(seat, markers.get(seat["number"])) for seat in board["seats"])
    position = Position(
        rules=RuleSet(match["rules"]),
        seats=seats,
        supply=Supply.full().minus(die.code for seat in seats for die in seat.dice),
        top_row=tuple(each["card"]["code"] for each in board["topRow"]),
        bottom_row=tuple(each["card"]["code"] for each in board["bottomRow"]),
        pile_size=board["pileSize"],
        length=GameLength(match["length"]),
        removed=tuple(card["code"] for card in board["removedCards"]),
        turn=board["turn"],
        active_seat=board["activeSeat"],
        phase=Phase(board["phase"]),
        is_last_turn=board["isLastTurn"],
        has_rolled=board["hasRolled"],
        kept_since_roll=board["hasEarnedRoll"],
        has_claimed=board["hasClaimed"],
        opus_magnum_seat=board["opusMagnumSeat"],
        departed=tuple(seat["number"] for seat in board["seats"] if seat["hasLeft"]),
    )
    return Board(position, current_rulebook())


def staged(board: Board, choose: Callable[[Board], str]) -> list[str]:
    """The moves that `choose` returns, for as long as the next board is known and still its own."""
    moves: list[str] = []
    turn = board.turn
    while len(moves) < MAX_MOVES and board.turn == turn and not board.is_game_over():
        moves.append(choose(board))
        try:
            board = board.after(moves[-1])
        except IllegalMoveError:  # it throws or draws, or else the server will say what is wrong
            break
    return moves


def _seat(seat: Json, marker: str | None) -> Seat:
    dice = [
        Die(die["code"], DieStatus(die["status"]), die["face"] and Face[die["face"]])
        for die in seat["dice"]
    ]
    return Seat(tuple(dice), tuple(card["code"] for card in seat["cards"]), seat["points"], marker)
