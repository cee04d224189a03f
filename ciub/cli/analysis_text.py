"""An analysis as text, in the words that the page uses."""

from collections.abc import Iterator, Sequence

from domain.analysis.analysis import Analysis, Moment, MomentKind, SeatAnalysis
from domain.game.events import Standing
from domain.game.notation import parse_move
from domain.game.wording import describe_move, face_name, listed

_EXPLANATION = """
A chance to win is how often a position is won: in the turns, by players of this standard;
for a choice or a throw, with best play from there on.
Accuracy is from 0 to 100, where 100 is what the champion bot would have played.
Luck is the points that the dice and the drawn cards gave, beyond their average.
Loss is the points that choices gave away. A ~ marks a figure from a sample of throws.
All are estimates, by method {}.
"""


def analysis_text(analysis: Analysis, standings: Sequence[Standing]) -> Iterator[str]:
    yield "Seat  Rank  Points  Accuracy    Luck"
    for seat, result in zip(analysis.seats, standings, strict=True):
        accuracy = "-" if seat.accuracy is None else round(seat.accuracy)
        yield f"{seat.seat:>4}{result.rank:>6}{result.points:>8}{accuracy:>10}{seat.luck:>+8.1f}"
    for seat in analysis.seats:
        yield from _mistakes(seat)
    if throws := [each for each in analysis.moments if each.kind is MomentKind.THROW]:
        yield from ("", "Throws that mattered")
        yield from (line for throw in throws for line in _throw(throw))
    yield ""
    yield from _turns(analysis)
    yield _EXPLANATION.format(analysis.method_version).rstrip()


def _mistakes(seat: SeatAnalysis) -> Iterator[str]:
    if seat.mistakes:
        yield from ("", f"Costliest choices of seat {seat.seat}")
    for moment in seat.mistakes:
        faces = {die.code: die.face for die in moment.dice}
        made, better = (
            describe_move(parse_move(move or ""), faces)
            for move in (moment.move, moment.better_move)
        )
        yield f"  Turn {moment.turn} (version {moment.version})"
        yield f"    Played: {made} ({_percent(moment.win_chance)} to win)"
        yield f"    Better: {better} ({_percent(moment.win_chance - moment.swing)} to win)"


def _throw(moment: Moment) -> Iterator[str]:
    thrown = listed([f"{die.color} {face_name(die.face)}" for die in moment.dice if die.face])
    before, after = _percent(moment.win_chance - moment.swing), _percent(moment.win_chance)
    quality = "good" if (moment.swing or moment.points) > 0 else "bad"
    yield f"  Turn {moment.turn} (version {moment.version}): seat {moment.seat} threw {thrown}"
    share = _percent(moment.chance or 0)
    yield f"    From {before} to {after} to win. {share} of throws are at least as {quality}."


def _turns(analysis: Analysis) -> Iterator[str]:
    turns = {turn.turn: (seat.seat, turn) for seat in analysis.seats for turn in seat.turns}
    yield "Turn  Seat    Luck    Loss  Chances to win at its start, by seat"
    for start in analysis.win_chances[:-1]:
        figures = ""
        if start.turn in turns:
            mover, turn = turns[start.turn]
            sampled = "~" if turn.is_sampled else " "
            figures = f"{mover:>6}{turn.luck:>+8.2f}{sampled}{turn.loss:>7.2f}"
        chances = "".join(f"{_percent(chance):>6}" for chance in start.chances)
        yield f"{start.turn:>4}{figures:<22}{chances}"


def _percent(share: float) -> str:
    """Only certainty is shown as 0% or 100%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{max(share, 0):.0%}"
