"""The table at one moment of a match."""

import dataclasses
import hashlib
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Final, TypeVar

import strawberry
from strawberry import argument, field

from api.common.context import Info
from api.common.fields import resolver
from api.game.components import Card, Die, card_of, die_of
from api.game.enums import Departure, Phase
from api.game.move import Move, moves_of
from api.players.player import Player
from domain.bots.choose import legal_or_fallback, suggest_move
from domain.bots.odds import card_odds
from domain.bots.reach import cards_in_reach, dice_for_cards
from domain.game.cards import CardCode
from domain.game.dice import Color, in_dice_order
from domain.game.legality import dice_to_return
from domain.game.notation import parse_move
from domain.game.position import Position
from domain.game.supposing import MAX_MOVES, after_sure_moves
from domain.match import state
from domain.match.versions import rulebook_of
from domain.reasons import Reason
from domain.refusals import Refused
from projections.replays import PastMatch

T = TypeVar("T")

BOARDS_KEPT: Final = 256


@strawberry.type(description="A card in one of the two rows.")
class DisplayedCard:
    card: Card = field(description="The card.")
    marked_by: int | None = field(description="The seat whose marker lies on it.")


@strawberry.type(description="The dice of one colour that nobody owns.")
class SupplyStack:
    color: Color = field(description="The colour.")
    count: int = field(description="How many are left.")


@strawberry.type(description="The active seat's chance to fulfil a card in this turn.")
class CardOdds:
    card: Card = field(description="A displayed card.")
    chance: float = field(description="From 0 to 1, if the seat plays for this card alone.")
    is_exact: bool = field(description="False if the chance is an estimate.")


@strawberry.type(description="A card that the active seat's dice fulfil as they lie.")
class ShowingCard:
    card: Card = field(description="A card that the seat may claim.")
    dice: list[str] = field(description="The codes of the fewest dice that it has yet to keep.")


@strawberry.type(description="What one player has.")
class Seat:
    number: int = field(description="From 0, in the order of joining.")
    player: Player = field(description="Who sits there.")
    dice: list[Die] = field(description="In dice order.")
    cards: list[Card] = field(description="In the order won.")
    points: int = field(description="The sum of its cards' points.")
    has_left: bool = field(description="The player resigned, or ran out of time.")
    departure: Departure | None = field(description="How the player left, if they have.")


@strawberry.type(description="The table at one version of a match. It holds no secret.")
class Board:
    match: strawberry.Private[state.Match]
    position: strawberry.Private[Position]
    is_between_commands: strawberry.Private[bool]
    present: strawberry.Private[state.Match]
    supposed: strawberry.Private[tuple[str, ...]] = ()  # the moves since the match's version

    @classmethod
    def of(cls, present: state.Match, moment: PastMatch | None = None) -> "Board | None":
        """The present board of a match, or that of an earlier moment."""
        match, is_between_commands = moment or (present, True)
        if match.position is None:
            return None
        return cls(
            match=match,
            position=match.position,
            is_between_commands=is_between_commands,
            present=present,
        )

    @resolver(
        "Equal only for the same position of the same match, so that a normalising cache needs no "
        "configuration. Select it wherever you select a board."
    )
    def id(self) -> strawberry.ID:
        # By the last event's hash and not its version, which a loss of commits would use again.
        moves = "\n".join((self.match.head, *self.supposed))
        return strawberry.ID(f"board-{hashlib.sha256(moves.encode()).hexdigest()[:32]}")

    @resolver("The version of the last event that it shows.")
    def version(self) -> int:
        return self.match.version

    @resolver("From 1. Each seat's turn counts as one.")
    def turn(self) -> int:
        return self.position.turn

    @resolver("Null, like the phase, once the match is over.")
    def active_seat(self) -> int | None:
        return self.position.active_seat

    @resolver("How far the active seat's turn has got.")
    def phase(self) -> Phase | None:
        return self.position.phase

    @resolver("When the active seat runs out of time.")
    def deadline(self) -> datetime | None:
        real = self.match.position
        is_the_real_turn = real and real.turn == self.position.turn and not self.position.is_over
        return self.match.deadline if is_the_real_turn else None

    @resolver("Whether this is a last turn, which may claim from both rows.")
    def is_last_turn(self) -> bool:
        return self.position.is_last_turn

    @resolver("Whether the active seat has rolled in this turn.")
    def has_rolled(self) -> bool:
        return self.position.has_rolled and not self.position.is_over

    @resolver("Whether a die went to the tray since the last roll, or under DESIGNER was swapped.")
    def has_earned_roll(self) -> bool:
        return self.position.has_earned_roll and not self.position.is_over

    @resolver("Whether the active seat has claimed a card in this turn.")
    def has_claimed(self) -> bool:
        return self.position.has_claimed and not self.position.is_over

    @resolver("How many dice the active seat must give back before it can go on.")
    def dice_to_return(self) -> int:
        return dice_to_return(self.position)

    @resolver("Left to right. These can be marked or removed, and move down on a claim.")
    def top_row(self) -> list[DisplayedCard]:
        return self._displayed(self.position.top_row)

    @resolver("Left to right. These can be claimed.")
    def bottom_row(self) -> list[DisplayedCard]:
        return self._displayed(self.position.bottom_row)

    @resolver("Cards left to draw, without D1.")
    def pile_size(self) -> int:
        return self.position.pile_size

    @resolver("The cards that players have removed from the game, in order.")
    def removed_cards(self) -> list[Card]:
        return list(map(card_of, self.position.removed))

    @resolver("The seat that has won D1, which starts the last round.")
    def opus_magnum_seat(self) -> int | None:
        return self.position.opus_magnum_seat

    @resolver("One stack per colour, empty ones too.")
    def supply(self) -> list[SupplyStack]:
        stacks = self.position.supply.stacks
        return [SupplyStack(color=color, count=len(dice)) for color, dice in stacks.items()]

    @resolver("In seat order.")
    def seats(self) -> list[Seat]:
        return [
            Seat(
                number=number,
                player=Player.of(self.match.participants[number].player),
                dice=[die_of(die.code, die.status, die.face) for die in seat.dice],
                cards=[card_of(card) for card in seat.cards],
                points=seat.points,
                has_left=number in self.position.departed,
                departure=self.match.departure_of(number),
            )
            for number, seat in enumerate(self.position.seats)
        ]

    @resolver(
        "Of the active seat, one die at a time and without `resign`. Empty at a version "
        "in the midst of one move's events, where nobody could move."
    )
    def legal_moves(self) -> list[Move]:
        if self.position.active_seat is None or not self.is_between_commands:
            return []
        rulebook = rulebook_of(self.match)
        if not (moves := _known_moves(self.match.head, self.supposed)):
            moves += moves_of(rulebook.legal_moves(self.position), self.position.player.dice)
        return moves

    @resolver(
        "The cards that the active seat might yet claim in this turn. One that is left out is "
        "beyond any luck; `odds` may rule out more. It is given in rated matches too."
    )
    def cards_in_reach(self) -> list[Card]:
        return list(map(card_of, cards_in_reach(self.position)))

    @resolver("While the active seat rolls: the cards that it could make without another throw.")
    def cards_showing(self) -> list[ShowingCard]:
        return [
            ShowingCard(card=card_of(card), dice=list(in_dice_order(die.code for die in dice)))
            for card, dice in dice_for_cards(self.position).items()
        ]

    @resolver(
        "Of each displayed card, bottom row first. Null while a rated match is in play, "
        "and where nobody could move."
    )
    async def odds(self, info: Info) -> list[CardOdds] | None:
        odds = await self._advice(info, card_odds)
        if odds is None:
            return None
        return [
            CardOdds(card=card_of(each.card), chance=each.chance, is_exact=each.exact)
            for each in odds
        ]

    @resolver("What the CHAMPION bot would play. Null whenever `odds` is.")
    async def suggested_move(self, info: Info) -> Move | None:
        move = await self._advice(info, suggest_move)
        if move is None:
            return None
        legal = legal_or_fallback(move, self.position, rulebook_of(self.match))
        return moves_of([legal], self.position.player.dice)[0]

    @resolver(
        "The position after these moves. A move that would throw a die or draw a card is an "
        "INVALID_INPUT error. Nothing is played, and `version` stays this board's."
    )
    def after(
        self,
        moves: Annotated[
            list[str],
            argument(description=f"At most {MAX_MOVES}, each for whoever is on turn."),
        ],
    ) -> "Board":
        if len(moves) > MAX_MOVES:
            raise Refused(Reason.TOO_MANY_MOVES, most=MAX_MOVES)
        if moves and not self.is_between_commands:
            raise Refused(Reason.NOBODY_CAN_MOVE, version=self.match.version)
        position = after_sure_moves(self.position, map(parse_move, moves), rulebook_of(self.match))
        return dataclasses.replace(
            self,
            position=position,
            supposed=(*self.supposed, *(str(parse_move(move)) for move in moves)),
        )

    async def _advice(self, info: Info, question: Callable[[Position], T]) -> T | None:
        is_unfair = self.present.is_rated and not self.present.has_ended
        if is_unfair or not self.is_between_commands or self.position.active_seat is None:
            return None
        return await info.context.services.views.facts.advice(
            question, self.position, key=(self.match.head, self.supposed)
        )

    def _displayed(self, row: tuple[CardCode, ...]) -> list[DisplayedCard]:
        markers = {seat.marker: number for number, seat in enumerate(self.position.seats)}
        return [DisplayedCard(card=card_of(card), marked_by=markers.get(card)) for card in row]


@lru_cache(BOARDS_KEPT)
def _known_moves(head: str, supposed: tuple[str, ...]) -> list[Move]:
    """The list of a board's legal moves, which is empty until its first reader fills it."""
    return []
