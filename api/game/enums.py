"""The domain's enums that describe a game and its match, published in the schema."""

from api.common.enums import publish_enum
from domain.game import dice
from domain.game.dice import Color, DieStatus, Face
from domain.game.events import FinishReason, KeepCause
from domain.game.rules import GameLength, Phase, RuleSet
from domain.match.departures import Departure
from domain.match.events import CancelReason
from domain.match.options import BotLevel
from domain.match.state import MatchStatus

__all__ = [
    "BotLevel",
    "CancelReason",
    "Color",
    "Departure",
    "DieStatus",
    "Face",
    "FinishReason",
    "GameLength",
    "KeepCause",
    "MatchStatus",
    "Phase",
    "RuleSet",
]

publish_enum(
    RuleSet,
    "The two readings of the rules. They differ in rows, skulls, swaps and the 2-for-1.",
    STANDARD="Follows the encyclopedia description of the game.",
    DESIGNER="Follows the designer's notes and published reviews.",
)
publish_enum(
    GameLength,
    "How many cards are in play.",
    NORMAL="The full game.",
    SHORT="Without the cards that are for the long game only.",
)
publish_enum(
    MatchStatus,
    "The stages of a match.",
    OPEN="A lobby that waits for players.",
    PLAYING="Under way.",
    FINISHED="Over, with standings.",
    CANCELLED="Over, without a result.",
)
publish_enum(
    BotLevel,
    "How well one of the server's bots plays.",
    EASY="A beginner.",
    MEDIUM="Sensible and greedy.",
    STRONG="Works out the odds, and plans ahead.",
    CHAMPION="Has learnt the game by playing itself, and plays for the best chance to win.",
)
publish_enum(
    KeepCause,
    "Why dice went to the tray.",
    CHOICE="The player kept them.",
    SKULL="They show skulls, under the STANDARD rules.",
    ADJUST="Its adjust was used.",
)
publish_enum(
    FinishReason,
    "Why a match is finished.",
    LAST_ROUND_PLAYED="Play came round to the winner of the Opus Magnum.",
    ONE_PLAYER_LEFT="All the others resigned, ran out of time or were expelled.",
    TURN_LIMIT="Turn 500 ended.",
)
publish_enum(
    Departure,
    "How a player left a game before its end.",
    RESIGNED="By their own move, or by deleting their account.",
    TIMED_OUT="Their clock ran out.",
    EXPELLED="By a moderator's act.",
)
publish_enum(
    CancelReason,
    "Why a match was cancelled.",
    HOST="The host, or an arranged table's organiser, cancelled the lobby or left it.",
    EXPIRED="The lobby was idle for too long, or its invitations ran out.",
    OPERATOR="The server's operator or a moderator cancelled it.",
    DECLINED="A player turned their seat down, or deleted their account. See `Match.declinedBy`.",
)
publish_enum(
    Phase,
    "The steps of a turn.",
    PREPARING="Mark a card, remove one, or roll at once.",
    ROLLING="Roll, use actions and keep dice, until nothing is left to throw.",
    CLAIMING="Claim a card, or take a bonus die.",
    REDUCING="After a claim: return dice until five are left.",
    EXCHANGING="Trade, exchange and return dice, then end the turn.",
)
publish_enum(
    Color,
    "A die's colour, which decides its sides. Dice order goes by this list, then by number.",
    **{
        color.name: f"{kind.count} dice with the sides {', '.join(kind.sides)}."
        for color, kind in dice.DIE_KINDS.items()
    },
)
publish_enum(
    Face,
    "What a side of a die shows.",
    **{face.name: f"The number {number}." for face, number in dice.NUMBER_ON.items()},
    SWAP="The die can be swapped for one of another colour.",
    REROLL="Lets one die of the hand be thrown again.",
    ADJUST="Lets one die of the hand be turned to any of its sides.",
    TRADE="2-for-1: from the tray, the die can be traded for two.",
    SKULL="Counts only among skulls, towards a card that asks for several of a kind.",
)
publish_enum(
    DieStatus,
    "Where a die stands in a turn. The hand is every die that is not in the tray.",
    INACTIVE="It shows nothing.",
    ACTIVE="It was rolled or adjusted.",
    SPENT="Active, but its reroll is used.",
    IN_TRAY="Fixed until the turn ends.",
)
