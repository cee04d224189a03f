"""Going through a finished match, turn by turn."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Final, NamedTuple

from msgspec.structs import replace

from domain.analysis.analysis import (
    METHOD_VERSION,
    Analysis,
    Moment,
    MomentKind,
    SeatAnalysis,
    TurnAnalysis,
)
from domain.analysis.loss import loss_between_rolls, loss_while_rolling
from domain.analysis.luck import ThrowValues
from domain.analysis.roll_value import RollValue
from domain.game import moves
from domain.game.rules import Phase
from domain.match.entry import Entry
from domain.match.plays import PlayedMove, plays_in
from domain.match.state import Match
from domain.match.versions import require_known_versions

MOMENTS_OF_A_KIND: Final = 3
LEAST_FOR_A_MOMENT: Final = 0.5  # points


class JudgedTurn(NamedTuple):
    """A turn's figures, and its throws and choices that could be among the moments."""

    seat: int
    figures: TurnAnalysis
    moments: list[Moment]


def analyse(entries: Sequence[Entry]) -> Analysis:
    review = Review(entries)
    return review.conclude(list(review.turns()))


class Review:
    """The steps of `analyse`, for all of a match or for some whole turns.

    `before` is the match before these entries, and `had_removal` whether it had seen a removal.
    """

    def __init__(
        self, entries: Sequence[Entry], before: Match | None = None, *, had_removal: bool = False
    ) -> None:
        plays, self.match = plays_in(entries, before)
        require_known_versions(self.match)
        removals = (
            each.entries[0].version for each in plays if isinstance(each.move, moves.Remove)
        )
        self._first_removal = 0 if had_removal else next(removals, math.inf)
        self.has_removal = self._first_removal < math.inf
        in_turn = (play for play in plays if not isinstance(play.move, moves.Resign))
        self._turns = {n: list(same) for n, same in groupby(in_turn, lambda p: p.before.turn)}

    def turns(self) -> Iterator[JudgedTurn]:
        """Each turn in which a move was made."""
        for turn, plays in self._turns.items():
            moments = list(self._moments(plays))
            throws = [each for each in moments if each.kind is MomentKind.THROW]
            figures = TurnAnalysis(
                turn,
                luck=_total(each.points for each in throws),
                loss=_total(-each.points for each in moments if each.kind is MomentKind.CHOICE),
                is_sampled=any(each.is_sampled for each in throws),
            )
            weighty = [each for each in moments if abs(each.points) >= LEAST_FOR_A_MOMENT]
            yield JudgedTurn(plays[0].seat, figures, weighty)

    def conclude(self, turns: Sequence[JudgedTurn]) -> Analysis:
        seats = []
        for seat in range(len(self.match.participants)):
            own = tuple(turn.figures for turn in turns if turn.seat == seat)
            luck, loss = _total(each.luck for each in own), _total(each.loss for each in own)
            seats.append(SeatAnalysis(seat, luck, loss, own))
        moments = sorted((each for turn in turns for each in turn.moments), key=_weightiest_first)
        chosen = [
            self._completed(moment)
            for kind in MomentKind
            for moment in [each for each in moments if each.kind is kind][:MOMENTS_OF_A_KIND]
        ]
        return Analysis(METHOD_VERSION, tuple(seats), tuple(sorted(chosen, key=_weightiest_first)))

    def _moments(self, plays: Sequence[PlayedMove]) -> Iterator[Moment]:
        """Every throw of a turn, and every choice that lost something."""
        values = None
        for play in plays:
            before, move = play.before, play.move
            assert not isinstance(move, moves.Resign)
            if values and before.phase is Phase.ROLLING:
                loss = loss_while_rolling(before, move, values)
            else:
                loss = loss_between_rolls(before, move, with_removals=self._saw_removal(play))
            if loss:
                version, better = play.entries[0].version - 1, str(loss.better_move)
                place = version, before.turn, play.seat
                yield Moment(MomentKind.CHOICE, *place, -loss.points, str(move), better)
            if isinstance(move, moves.Roll | moves.Reroll):
                values = values or self._values_at(play)
                throw = ThrowValues(before, move, values, self._sampler(play))
                place = play.entries[-1].version, before.turn, play.seat
                luck, is_sampled = throw.luck_of(play.after), throw.is_sampled
                yield Moment(MomentKind.THROW, *place, luck, str(move), is_sampled=is_sampled)

    def _completed(self, moment: Moment) -> Moment:
        """The moment rounded, and a throw with its chance, which takes a larger sample."""
        moment = replace(moment, points=_total([moment.points]))
        if moment.kind is MomentKind.CHOICE:
            return moment
        plays = self._turns[moment.turn]
        values = self._values_at(next(each for each in plays if isinstance(each.move, moves.Roll)))
        play = next(each for each in plays if each.entries[-1].version == moment.version)
        assert isinstance(play.move, moves.Roll | moves.Reroll)
        throw = ThrowValues(play.before, play.move, values, self._sampler(play), is_thorough=True)
        chance = throw.chance_of(play.after, or_better=moment.points > 0)
        return replace(moment, chance=float(f"{chance:.3g}"))

    def _values_at(self, first_roll: PlayedMove) -> RollValue:
        return RollValue(first_roll.before, with_removals=self._saw_removal(first_roll))

    def _saw_removal(self, play: PlayedMove) -> bool:
        """Whether anyone had removed a card before this move."""
        return self._first_removal < play.entries[0].version

    def _sampler(self, play: PlayedMove) -> random.Random:
        """The same for every analysis of the match, and settled before the throw."""
        return random.Random(f"{self.match.commitment}:{play.entries[0].version}")


def _total(points: Iterable[float]) -> float:
    return round(sum(points), 2) + 0.0  # never -0.0


def _weightiest_first(moment: Moment) -> float:
    return -abs(moment.points)
