"""The dice and the cards."""

from enum import Enum
from functools import cache
from typing import Annotated

import strawberry
from strawberry import field

from api.common.fields import resolver
from api.game.enums import Color, DieStatus, Face
from domain.game import cards, dice


@strawberry.enum(description="Cards come up in the order of their levels.")
class CardLevel(Enum):
    A = strawberry.enum_value("A", description="The easiest cards.")
    B = strawberry.enum_value("B", description="The middle cards.")
    C = strawberry.enum_value("C", description="The hardest cards.")
    D = strawberry.enum_value("D", description="The Opus Magnum alone.")


@strawberry.type(description="The tray must hold all of these numbers, with repeats.")
class ValuesRequirement:
    values: list[int] = field(description="In rising order.")


@strawberry.type(description="The tray must hold that many equal numbers, or that many skulls.")
class OfAKindRequirement:
    count: int = field(description="How many dice must be equal.")


@strawberry.type(description="The tray's numbers must add up to at least this.")
class MinimumSumRequirement:
    sum: int = field(description="The least that will do.")


Requirement = Annotated[
    ValuesRequirement | OfAKindRequirement | MinimumSumRequirement,
    strawberry.union("Requirement", description="What fulfils a card. Further dice do no harm."),
]


@strawberry.type(description="One of the 33 cards.")
class Card:
    code: str = field(description="Such as `A3`.")
    points: int = field(description="What it is worth at the end.")
    level: CardLevel = field(description="The letter of its code.")
    requirement: Requirement | None = field(description="Null for the Opus Magnum, a bonus.")
    description: str = field(description="The requirement in English, such as `4 of a kind`.")
    long_game_only: bool = field(description="Left out of a SHORT game.")


@strawberry.type(description="One die, as it lies at some moment.")
class Die:
    code: str = field(description="Its colour and number, such as `pink2`.")
    color: Color = field(description="Decides its sides.")
    status: DieStatus = field(description="INACTIVE also for a die that lies in the supply.")
    face: Face | None = field(description="Null while it is inactive.")


@strawberry.type(description="What all dice of one colour have in common.")
class DieKind:
    color: Color = field(description="The colour.")
    count: int = field(description="How many there are in the game.")
    limit: int = field(description="How many of them a player may end a turn with.")
    sides: list[Face] = field(description="All six, in the order that throws are derived in.")


@cache
def card_of(code: cards.CardCode) -> Card:
    card = cards.CARDS[code]
    return Card(
        code=code,
        points=card.points,
        level=CardLevel[card.level],
        requirement=_requirement_of(card),
        description=str(card.requirement or "the first claim after the pile has run out"),
        long_game_only=card.long_game_only,
    )


@cache
def die_of(
    code: dice.DieCode, status: DieStatus = DieStatus.INACTIVE, face: Face | None = None
) -> Die:
    return Die(code=code, color=dice.COLOR_OF[code], status=status, face=face)


def _requirement_of(card: cards.Card) -> Requirement | None:
    match card.requirement:
        case cards.Values(numbers):
            return ValuesRequirement(values=list(numbers))
        case cards.OfAKind(count):
            return OfAKindRequirement(count=count)
        case cards.MinimumSum(total):
            return MinimumSumRequirement(sum=total)
    return None


@strawberry.type
class ComponentQueries:
    @resolver("The seven kinds of dice, in dice order.")
    def dice(self) -> list[DieKind]:
        return [
            DieKind(color=color, count=kind.count, limit=kind.limit, sides=list(kind.sides))
            for color, kind in dice.DIE_KINDS.items()
        ]

    @resolver("All 33 cards.")
    def cards(self) -> list[Card]:
        return [card_of(code) for code in cards.CARDS]
