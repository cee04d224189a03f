"""The GraphQL types of a match's events, one for each kind.

A field name has the same type in all of them, so that a client can select any mix without aliases.
"""

from datetime import datetime

import strawberry
from strawberry import field

from api.common.fields import resolver
from api.game.components import Card, Die
from api.game.enums import (
    BotLevel,
    CancelReason,
    FinishReason,
    GameLength,
    KeepCause,
    Phase,
    RuleSet,
)
from api.matches.standing import Standing
from api.players.player import Player
from domain.match.commands import Play
from domain.match.description import describe
from domain.match.entry import Entry

_SEAT = "The seat that it concerns."


@strawberry.interface(description="One immutable fact of a match. More types may be added.")
class MatchEvent:
    entry: strawberry.Private[Entry]

    @resolver("1, 2, 3, ... within the match.")
    def version(self) -> int:
        return self.entry.version

    @resolver("When the server recorded it.")
    def at(self) -> datetime:
        return self.entry.at

    @resolver("Whose command caused it. Null for the server's own, such as a timeout.")
    def actor(self) -> Player | None:
        return Player.of(self.entry.actor) if self.entry.actor else None

    @resolver("The `requestId` of the command that caused it.")
    def request_id(self) -> str | None:
        return self.entry.request_id

    @resolver("The move's notation, on the first of the events that a move caused.")
    def move(self) -> str | None:
        return self.entry.command.move if isinstance(self.entry.command, Play) else None

    @resolver("SHA-256 in hex, over this event and the hash of the one before.")
    def hash(self) -> str:
        return self.entry.hash

    @resolver("One line of English. Its wording may change.")
    def description(self) -> str:
        return describe(self.entry.event)


@strawberry.type(description="A lobby opened, and the server committed to its seed.")
class MatchCreated(MatchEvent):
    max_players: int = field(description="The number of seats.")
    rules: RuleSet = field(description="The rule set.")
    length: GameLength = field(description="The length of the game.")
    rated: bool = field(description="Whether the host asked for a rated match.")
    turn_seconds: int = field(description="The time for each turn.")
    commitment: str = field(description="SHA-256 of the seed, in hex.")


@strawberry.type(description="Each seat was reserved for a player. It follows `MatchCreated`.")
class TableArranged(MatchEvent):
    organizer: Player = field(description="Who arranged the table, or organises its tournament.")
    players: list[Player] = field(description="In seat order.")


@strawberry.type(description="A player took a seat. Unless seats are reserved, the host is first.")
class PlayerJoined(MatchEvent):
    seat: int = field(description=_SEAT)
    player: Player = field(description="Who joined.")
    entropy: str = field(description="What they added to the chance.")
    bot_level: BotLevel | None = field(description="Set for a bot of the server's.")


@strawberry.type(description="A player left the lobby. Later seats moved up by one.")
class PlayerLeft(MatchEvent):
    seat: int = field(description=_SEAT)
    player: Player = field(description="Who left.")
    removed: bool = field(description="Whether the host removed them.")


@strawberry.type(description="The table was laid. Each seat has five white dice.")
class MatchStarted(MatchEvent):
    players: list[Player] = field(description="In seat order.")
    entropy_by_seat: list[str] = field(description="In seat order, the host's included.")
    rated: bool = field(description="Whether the result will change ratings.")
    top_row: list[Card] = field(description="Left to right.")
    bottom_row: list[Card] = field(description="Left to right.")
    pile_size: int = field(description="Cards left to draw, without D1.")
    starting_seat: int = field(description="The seat that has the first turn.")


@strawberry.type(description="A seat's turn began.")
class TurnStarted(MatchEvent):
    seat: int = field(description=_SEAT)
    turn: int = field(description="From 1.")
    phase: Phase = field(description="The phase that it begins in.")
    is_last_turn: bool = field(description="Whether it is that seat's last.")
    deadline: datetime | None = field(description="When its clock runs out.")


@strawberry.type(description="The player on turn got a fresh clock, as the server had been down.")
class ClockRestarted(MatchEvent):
    seat: int = field(description=_SEAT)
    deadline: datetime | None = field(description="When the new clock runs out.")


@strawberry.type(description="An opponent gave the player on turn one more `turnSeconds`.")
class TimeGiven(MatchEvent):
    seat: int = field(description=_SEAT)
    giver: int = field(description="The seat that gave it.")
    deadline: datetime | None = field(description="When the clock runs out now.")


@strawberry.type(description="The turn went on to another phase.")
class PhaseStarted(MatchEvent):
    seat: int = field(description=_SEAT)
    phase: Phase = field(description="The new phase.")


@strawberry.type(description="A player's marker moved to a card.")
class MarkerPlaced(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="The card that is now reserved.")


@strawberry.type(description="A top-row card left the game.")
class CardRemoved(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="The card that left.")


@strawberry.type(description="The pile's first card filled the top row's gap.")
class CardDrawn(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="The card that turned up.")
    slot: int = field(description="Its place in the row, from 0 on the left.")


@strawberry.type(description="Dice were thrown.")
class DiceRolled(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="As they fell, in dice order.")


@strawberry.type(description="Dice went to the tray.")
class DiceKept(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="In dice order.")
    cause: KeepCause = field(description="Why they went there.")


@strawberry.type(description="A die that showed swap was swapped for one of another colour.")
class DieSwapped(MatchEvent):
    seat: int = field(description=_SEAT)
    given: Die = field(description="The die that went to the supply.")
    taken: Die = field(description="The die that came from it.")


@strawberry.type(description="A reroll was used.")
class DieRerolled(MatchEvent):
    seat: int = field(description=_SEAT)
    die: Die = field(description="The die that showed reroll, as it was before.")
    target: Die = field(description="The die that was thrown, as it fell.")


@strawberry.type(description="An adjust was used.")
class DieAdjusted(MatchEvent):
    seat: int = field(description=_SEAT)
    die: Die = field(description="The die that showed adjust, as it was before.")
    target: Die = field(description="The die that was turned, with its new face.")


@strawberry.type(description="A player took a card.")
class CardClaimed(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="The card that they took.")
    points: int = field(description="What it gained them.")


@strawberry.type(description="A top-row card moved down, with any marker on it.")
class CardPromoted(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="The card that moved.")
    slot: int = field(description="Its place in the bottom row, from 0 on the left.")


@strawberry.type(description="A player won D1. Everyone else has one last turn.")
class OpusMagnumWon(MatchEvent):
    seat: int = field(description=_SEAT)
    card: Card = field(description="D1.")
    points: int = field(description="What it gained them.")


@strawberry.type(description="A player took a die instead of a card.")
class BonusDieTaken(MatchEvent):
    seat: int = field(description=_SEAT)
    bonus_die: Die | None = field(description="Null if the supply was empty.")


@strawberry.type(description="Dice went back to the supply.")
class DiceReturned(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="In dice order.")


@strawberry.type(description="A die was traded 2-for-1.")
class DieTraded(MatchEvent):
    seat: int = field(description=_SEAT)
    given: Die = field(description="The die that went to the supply.")
    taken_dice: list[Die] = field(description="The two that came from it, in dice order.")


@strawberry.type(description="A coloured die was exchanged for a white one.")
class DieExchanged(MatchEvent):
    seat: int = field(description=_SEAT)
    given: Die = field(description="The die that went to the supply.")
    taken: Die = field(description="The white die that came from it.")


@strawberry.type(description="A turn ended, and its player's dice became inactive.")
class TurnEnded(MatchEvent):
    seat: int = field(description=_SEAT)
    turn: int = field(description="The turn's number.")


@strawberry.type(description="A player gave up. They keep their cards.")
class PlayerResigned(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="Their dice, which went to the supply.")


@strawberry.type(description="A player's clock ran out, and they left as if they had resigned.")
class PlayerTimedOut(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="Their dice, which went to the supply.")


@strawberry.type(description="A moderator put a player out of the game, by a ban or an erasure.")
class PlayerExpelled(MatchEvent):
    seat: int = field(description=_SEAT)
    dice: list[Die] = field(description="Their dice, which went to the supply.")


@strawberry.type(description="The match ended with a result. This is its last event.")
class MatchFinished(MatchEvent):
    finish_reason: FinishReason = field(description="Why it ended.")
    standings: list[Standing] = field(description="In seat order.")
    seed: str = field(description="The seed in hex, with which every throw can be checked.")


@strawberry.type(description="The match ended without a result. This is its last event.")
class MatchCancelled(MatchEvent):
    cancel_reason: CancelReason = field(description="Why it ended.")
    seed: str = field(description="The seed in hex, with which every throw can be checked.")
