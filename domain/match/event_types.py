"""The names that events are stored under. They never change and are never reused.

To change an event's shape: give its class the next number here, and add an upcaster that turns the
old name's data into the new one's. Stored events and their hashes stay as they are.
"""

from collections.abc import Callable, Mapping
from typing import Any, Final, TypeAlias

from domain.game import events as game
from domain.match import events as match
from domain.match.events import Event

EVENT_TYPES: Final[Mapping[str, type[Event]]] = {
    "match-created.1": match.MatchCreated,
    "table-arranged.1": match.TableArranged,
    "player-joined.1": match.PlayerJoined,
    "player-left.1": match.PlayerLeft,
    "match-started.1": match.MatchStarted,
    "clock-restarted.1": match.ClockRestarted,
    "time-given.1": match.TimeGiven,
    "match-cancelled.1": match.MatchCancelled,
    "turn-started.1": game.TurnStarted,
    "phase-started.1": game.PhaseStarted,
    "marker-placed.1": game.MarkerPlaced,
    "card-removed.1": game.CardRemoved,
    "card-drawn.1": game.CardDrawn,
    "dice-rolled.1": game.DiceRolled,
    "dice-kept.1": game.DiceKept,
    "die-swapped.1": game.DieSwapped,
    "die-rerolled.1": game.DieRerolled,
    "die-adjusted.1": game.DieAdjusted,
    "card-claimed.1": game.CardClaimed,
    "card-promoted.1": game.CardPromoted,
    "opus-magnum-won.1": game.OpusMagnumWon,
    "bonus-die-taken.1": game.BonusDieTaken,
    "dice-returned.1": game.DiceReturned,
    "die-traded.1": game.DieTraded,
    "die-exchanged.1": game.DieExchanged,
    "turn-ended.1": game.TurnEnded,
    "player-resigned.1": game.PlayerResigned,
    "player-timed-out.1": game.PlayerTimedOut,
    "player-expelled.1": game.PlayerExpelled,
    "match-finished.1": game.MatchFinished,
}
TYPE_NAMES: Final[Mapping[type[Event], str]] = {cls: name for name, cls in EVENT_TYPES.items()}

Upcaster: TypeAlias = Callable[[dict[str, Any]], tuple[str, dict[str, Any]]]

# By the old name: a function from its data to the next name and that one's data.
UPCASTERS: Final[dict[str, Upcaster]] = {}


def stored_names(event_type: type[Event]) -> list[str]:
    """Every name that this kind of event has been stored under."""
    current = TYPE_NAMES[event_type]
    stem = current.rpartition(".")[0]
    return [current, *(old for old in UPCASTERS if old.rpartition(".")[0] == stem)]
