"""Each event as one line of English. Events hold no names, so players are called by their seats."""

from collections.abc import Iterable
from typing import Final, assert_never

from domain.game import events as game
from domain.game.events import FinishReason, KeepCause
from domain.game.wording import listed
from domain.match import events
from domain.match.events import CancelReason, Event

_CANCELLED: Final = {
    CancelReason.HOST: "The host or organiser cancelled the match.",
    CancelReason.EXPIRED: "The lobby stood idle for too long and was closed.",
    CancelReason.OPERATOR: "The server's operator cancelled the match.",
    CancelReason.DECLINED: "A player declined the match.",
}
_FINISHED: Final = {
    FinishReason.LAST_ROUND_PLAYED: "after the last round",
    FinishReason.ONE_PLAYER_LEFT: "with one player left",
    FinishReason.TURN_LIMIT: "at the turn limit",
}


def describe(event: Event) -> str:
    match event:
        case events.MatchCreated(_, options):
            kind = f"{options.length} match under the {options.rules} rules".lower()
            return f"A {kind} was opened for up to {options.max_players} players."
        case events.TableArranged(tournament=None, players=players):
            return f"Its {len(players)} seats were reserved for named players."
        case events.TableArranged(round=round):
            return f"Its players were paired for round {round} of a tournament."
        case events.PlayerJoined(seat, _, _, bot):
            newcomer = f"A bot ({bot.lower()})" if bot else "A player"
            return f"{newcomer} took seat {seat}."
        case events.PlayerLeft(seat, _, removed):
            return f"Seat {seat} {'was removed by the host' if removed else 'left the lobby'}."
        case events.MatchStarted(players, _, _, setup):
            return (
                f"The match started with {len(players)} players, {' '.join(setup.bottom_row)} "
                f"in the bottom row and {' '.join(setup.top_row)} in the top row."
            )
        case events.ClockRestarted(seat):
            return f"Seat {seat} got a fresh clock, because the server had been down."
        case events.TimeGiven(seat, giver):
            return f"Seat {giver} gave seat {seat} more time."
        case events.MatchCancelled(reason):
            return _CANCELLED[reason]
        case game.MatchFinished(why, standings):
            return f"The match ended {_FINISHED[why]}. {_winners(standings)}."
        case _:
            return f"Seat {event.seat} {_what_the_seat_did(event)}."


def _what_the_seat_did(event: game.SeatEvent) -> str:
    match event:
        case game.TurnStarted(_, turn, _, last_turn):
            return f"began turn {turn}{', their last' if last_turn else ''}"
        case game.PhaseStarted(_, phase):
            return f"entered the {phase.lower()} phase"
        case game.MarkerPlaced(_, card):
            return f"put their marker on {card}"
        case game.CardRemoved(_, card):
            return f"removed {card} from the game"
        case game.CardDrawn(_, card):
            return f"drew {card} into the top row"
        case game.DiceRolled(_, dice):
            return f"rolled {_faces(dice)}"
        case game.DiceKept(_, dice, cause):
            if cause is KeepCause.CHOICE:
                return f"kept {_faces(dice)}"
            return f"had to put {_faces(dice)} in the tray"
        case game.DieSwapped(_, given, taken):
            return f"swapped {given} for {taken}"
        case game.DieRerolled(_, die, target, face):
            return f"used {die} to reroll {'itself' if target == die else target} and got {face}"
        case game.DieAdjusted(_, die, target, face):
            return f"used {die} to adjust {'itself' if target == die else target} to {face}"
        case game.CardClaimed(_, card, points):
            return f"claimed {card} for {points} points"
        case game.CardPromoted(_, card):
            return f"promoted {card} to the bottom row"
        case game.OpusMagnumWon(_, points):
            return f"won the Opus Magnum for {points} points"
        case game.BonusDieTaken(_, bonus):
            return f"took {bonus} as a bonus" if bonus else "got no bonus die: the supply is empty"
        case game.DiceReturned(_, returned):
            return f"returned {listed(returned)} to the supply"
        case game.DieTraded(_, given, pair):
            return f"traded {given} for {listed(pair)}"
        case game.DieExchanged(_, given, taken):
            return f"exchanged {given} for {taken}"
        case game.TurnEnded(_, turn):
            return f"ended turn {turn}"
        case game.PlayerResigned():
            return "resigned"
        case game.PlayerTimedOut():
            return "ran out of time and left the game"
        case game.PlayerExpelled():
            return "was put out of the game by a moderator"
        case _:
            assert_never(event)


def _winners(standings: Iterable[game.Standing]) -> str:
    match [standing for standing in standings if standing.rank == 1]:
        case [winner]:
            return f"Seat {winner.seat} won with {winner.points} points"
        case winners:
            return f"Seats {listed([str(each.seat) for each in winners])} shared the win"


def _faces(dice: Iterable[game.ShownFace]) -> str:
    return listed([f"{each.die} ({each.face})" for each in dice])
