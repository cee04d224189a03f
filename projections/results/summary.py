"""Counting what happened in one match."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from domain.game import events
from domain.game.cards import CARDS, OPUS_MAGNUM, CardCode
from domain.game.dice import COLOR_OF, DieCode
from domain.match.entry import Entry
from domain.match.events import MatchStarted
from domain.match.face_tally import FaceTally
from domain.match.ids import PlayerId
from projections.results.tallies import MatchTally, SeatTally, count


class Gain(Struct, array_like=True):
    """A seat's total of `points` after it won a card."""

    turn: int
    version: int
    at: datetime
    card: CardCode
    points: int


class SeatSummary(Struct, array_like=True):
    """What one seat did in a match. `turn_order` is 1 for the seat that began."""

    player: PlayerId
    turn_order: int
    play: SeatTally
    gains: list[Gain]


class Summary(NamedTuple):
    """The counts of one match: for each seat, and as a whole."""

    seats: list[SeatSummary]
    tally: MatchTally


def summarize(entries: Sequence[Entry]) -> Summary | None:
    """Counts what happened in a match's entries. None if the match has not started."""
    for index, entry in enumerate(entries):
        if isinstance(entry.event, MatchStarted):
            return _Count(entry.event).of(entries[index:])
    return None


class _Count:
    """Builds a `Summary`, one entry at a time."""

    def __init__(self, start: MatchStarted) -> None:
        first, seats = start.setup.starting_seat, len(start.players)
        self._seats = [
            SeatSummary(player, 1 + (seat - first) % seats, SeatTally(), [])
            for seat, player in enumerate(start.players)
        ]
        self._tally = MatchTally({"matches": 1})
        self._displayed: set[CardCode] = set()
        for card in (*start.setup.top_row, *start.setup.bottom_row):
            self._display(card)

    def of(self, entries: Sequence[Entry]) -> Summary:
        for entry in entries:
            self._count(entry)
        faces = FaceTally()
        faces.add(entry.event for entry in entries)
        self._tally.update(faces.counts.elements())
        self._tally["microseconds"] = (entries[-1].at - entries[0].at) // timedelta.resolution
        return Summary(self._seats, self._tally)

    def _count(self, entry: Entry) -> None:
        match entry.event:
            case events.DiceKept() | events.PhaseStarted():
                pass  # half of all events, so they come first
            case events.DiceRolled(seat):
                self._play(seat).rolls += 1
            case events.TurnStarted(seat):
                self._play(seat).turns += 1
                self._tally["turns"] += 1
                for card in self._displayed:
                    self._tally["turns displayed", card] += 1
            case events.DieSwapped(seat, _, die):
                self._take(seat, die).swaps += 1
            case events.DieExchanged(seat, _, die):
                self._take(seat, die).exchanges += 1
            case events.DieTraded(seat, _, dice):
                self._take(seat, *dice).trades += 1
            case events.BonusDieTaken(seat, str(die)):
                self._take(seat, die)
            case events.DieRerolled(seat):
                self._play(seat).rerolls += 1
            case events.DieAdjusted(seat):
                self._play(seat).adjusts += 1
            case events.MarkerPlaced(seat, card):
                self._play(seat).marks += 1
                self._tally["marked", card] += 1
            case events.CardDrawn(_, card):
                self._display(card)
            case events.CardRemoved(seat, card):
                self._play(seat).removals += 1
                self._take_away(card, "removed")
            case events.CardClaimed(seat, card, points):
                count(self._gain(seat, card, points, entry).cards_by_level, CARDS[card].level)
                self._take_away(card, "claimed")
            case events.OpusMagnumWon(seat, points):
                self._gain(seat, OPUS_MAGNUM.code, points, entry).opus_magnums += 1
            case events.PlayerResigned(seat):
                self._play(seat).resignations += 1
            case events.PlayerTimedOut(seat):
                self._play(seat).timeouts += 1
            case events.MatchFinished(_, standings):
                for standing in standings:
                    self._finish(self._seats[standing.seat], has_won=standing.rank == 1)

    def _finish(self, seat: SeatSummary, *, has_won: bool) -> None:
        self._tally["matches by turn order", seat.turn_order] += 1
        if has_won:
            self._tally["wins by turn order", seat.turn_order] += 1
            self._tally.update(("claimer won", gain.card) for gain in seat.gains)

    def _play(self, seat: int) -> SeatTally:
        return self._seats[seat].play

    def _take(self, seat: int, *dice: DieCode) -> SeatTally:
        for die in dice:
            count(self._play(seat).colors_taken, COLOR_OF[die])
        return self._play(seat)

    def _gain(self, seat: int, card: CardCode, points: int, entry: Entry) -> SeatTally:
        play = self._play(seat)
        play.points += points
        gain = Gain(self._tally["turns"], entry.version, entry.at, card, play.points)
        self._seats[seat].gains.append(gain)
        return play

    def _display(self, card: CardCode) -> None:
        self._displayed.add(card)
        self._tally["displayed", card] += 1

    def _take_away(self, card: CardCode, how: str) -> None:
        self._displayed.discard(card)
        self._tally[how, card] += 1
