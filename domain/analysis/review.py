"""Going through a finished match, turn by turn."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean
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
from domain.analysis.loss import Mistake, accuracy_of, mistake_in
from domain.analysis.luck import ThrowValues, luck_of_the_draw
from domain.analysis.win_chances import win_chances
from domain.bots.model.model import trained_model
from domain.game import moves
from domain.game.dice import Die, DieCode
from domain.game.position import Position
from domain.match.entry import Entry
from domain.match.plays import PlayedMove, plays_in
from domain.match.state import Match
from domain.match.versions import require_known_versions

MOMENTS_OF_A_KIND: Final = 3
# A moment has at least one of these: once a match is decided, only the points still move.
LEAST_SWING: Final = 0.005
LEAST_POINTS: Final = 0.25
FEWEST_TURNS_FOR_ACCURACY: Final = 3


class JudgedTurn(NamedTuple):
    """A turn's figures, and its throws and choices that could be among the moments."""

    seat: int
    figures: TurnAnalysis
    accuracy: float
    moments: list[Moment]


def analyse(entries: Sequence[Entry]) -> Analysis:
    review = Review(entries)
    return review.conclude(list(review.turns()))


class Review:
    """The steps of `analyse`, for all of a match or for some whole turns that follow `before`."""

    def __init__(self, entries: Sequence[Entry], before: Match | None = None) -> None:
        self._entries = entries
        self._model = trained_model()
        plays, self.match = plays_in(entries, before)
        require_known_versions(self.match)
        in_turn = (play for play in plays if not isinstance(play.move, moves.Resign))
        self._turns = {n: list(same) for n, same in groupby(in_turn, lambda p: p.before.turn)}

    def turns(self) -> Iterator[JudgedTurn]:
        """Each turn in which a move was made."""
        for turn, plays in self._turns.items():
            mistakes = {n: each for n, each in enumerate(map(self._mistake, plays)) if each}
            choices = [_choice(plays[n], mistake) for n, mistake in mistakes.items()]
            throws = [each for each in map(self._throw, plays) if each]
            draws = [
                luck_of_the_draw(play.before, play.after, self._model)
                for play in plays
                if play.after.pile_size < play.before.pile_size
            ]
            luck = _total([*draws, *(each.points for each in throws)])
            loss = _total(-each.points for each in choices)
            yield JudgedTurn(
                plays[0].seat,
                TurnAnalysis(turn, luck, loss, any(each.is_sampled for each in throws)),
                accuracy_of(mistakes.values()),
                [_rounded(each) for each in (*choices, *throws) if _is_weighty(each)],
            )

    def conclude(self, turns: Sequence[JudgedTurn]) -> Analysis:
        """The analysis, from all turns. The review must be of the whole match."""
        seats = [
            _seat(seat, [turn for turn in turns if turn.seat == seat])
            for seat in range(len(self.match.participants))
        ]
        throws = map(self._with_chance, _weightiest(turns, MomentKind.THROW))
        moments = sorted([*throws, *_weightiest(turns, MomentKind.CHOICE)], key=_weightiest_first)
        accuracies = {turn.figures.turn: turn.accuracy for turn in turns}
        chances = win_chances(self._entries, accuracies, self._model)
        return Analysis(METHOD_VERSION, tuple(seats), tuple(moments), tuple(chances))

    def _mistake(self, play: PlayedMove) -> Mistake | None:
        assert not isinstance(play.move, moves.Resign)
        return mistake_in(play.before, play.move, self._model)

    def _throw(self, play: PlayedMove) -> Moment | None:
        if not isinstance(play.move, moves.Roll | moves.Reroll):
            return None
        throw = ThrowValues(play.before, play.move, self._model, self._sampler(play))
        actual = throw.worth_of(play.after)
        return Moment(
            MomentKind.THROW,
            play.entries[-1].version,
            play.before.turn,
            play.seat,
            points=actual.lead - throw.mean.lead,
            swing=actual.chance - throw.mean.chance,
            win_chance=actual.chance,
            dice=_dice(play.after, throw.dice),
            move=str(play.move),
            is_sampled=throw.is_sampled,
        )

    def _with_chance(self, moment: Moment) -> Moment:
        """A throw with its chance, which takes a larger sample."""
        play = next(p for p in self._turns[moment.turn] if p.entries[-1].version == moment.version)
        assert isinstance(play.move, moves.Roll | moves.Reroll)
        rng = self._sampler(play)
        throw = ThrowValues(play.before, play.move, self._model, rng, is_thorough=True)
        chance = throw.chance_of(play.after, or_better=(moment.swing or moment.points) > 0)
        return replace(moment, chance=float(f"{chance:.3g}"))

    def _sampler(self, play: PlayedMove) -> random.Random:
        """The same for every analysis of the match, and settled before the throw."""
        return random.Random(f"{self.match.commitment}:{play.entries[0].version}")


def _choice(play: PlayedMove, mistake: Mistake) -> Moment:
    named = moves.dice_named(play.move) + moves.dice_named(mistake.better_move)
    return Moment(
        MomentKind.CHOICE,
        play.entries[0].version - 1,
        play.before.turn,
        play.seat,
        points=mistake.points,
        swing=mistake.swing,
        win_chance=mistake.made.chance,
        dice=_dice(play.before, named),
        move=str(play.move),
        better_move=str(mistake.better_move),
    )


def _seat(seat: int, turns: Sequence[JudgedTurn]) -> SeatAnalysis:
    figures = tuple(turn.figures for turn in turns)
    can_be_judged = len(turns) >= FEWEST_TURNS_FOR_ACCURACY
    return SeatAnalysis(
        seat,
        luck=_total(each.luck for each in figures),
        loss=_total(each.loss for each in figures),
        accuracy=round(fmean(turn.accuracy for turn in turns), 1) if can_be_judged else None,
        turns=figures,
        mistakes=tuple(_weightiest(turns, MomentKind.CHOICE)),
    )


def _dice(position: Position, codes: Sequence[DieCode]) -> tuple[Die, ...]:
    return tuple(die for die in position.player.dice if die.code in codes)


def _is_weighty(moment: Moment) -> bool:
    return abs(moment.swing) >= LEAST_SWING or abs(moment.points) >= LEAST_POINTS


def _weightiest(turns: Iterable[JudgedTurn], kind: MomentKind) -> list[Moment]:
    moments = (each for turn in turns for each in turn.moments if each.kind is kind)
    return sorted(moments, key=_weightiest_first)[:MOMENTS_OF_A_KIND]


def _weightiest_first(moment: Moment) -> tuple[float, float]:
    return -abs(moment.swing), -abs(moment.points)


def _rounded(moment: Moment) -> Moment:
    swing, win_chance = (round(each, 3) + 0.0 for each in (moment.swing, moment.win_chance))
    return replace(moment, points=_total([moment.points]), swing=swing, win_chance=win_chance)


def _total(points: Iterable[float]) -> float:
    return round(sum(points), 2) + 0.0  # never -0.0
