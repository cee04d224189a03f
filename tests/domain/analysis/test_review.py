import json
import random
from functools import cache
from itertools import product

import msgspec
import pytest

from domain.analysis.analysis import METHOD_VERSION, MomentKind
from domain.analysis.loss import loss_between_rolls, loss_while_rolling
from domain.analysis.luck import ThrowValues
from domain.analysis.review import Review, analyse
from domain.analysis.roll_value import RollValue
from domain.bots.choose import suggest_move
from domain.game import moves
from domain.game.dice import Face, sides_of
from domain.game.notation import parse_move
from domain.game.rulebook import Rulebook
from domain.game.rules import GameLength, RuleSet
from domain.game.supposing import suppose
from domain.match.evolve import replay
from domain.match.plays import plays_in
from tests.golden.make import GOLDEN
from tests.support.records import moderated_table
from tests.support.table import Table, lopsided_table


@cache
def analysed(rules=RuleSet.STANDARD):
    return analyse(lopsided_table(rules).entries)


@pytest.mark.parametrize("rules", RuleSet)
def test_the_figures_are_those_of_this_version_of_the_method(rules):
    """If this fails, raise METHOD_VERSION and run the benchmark again."""
    pinned = json.loads((GOLDEN.parent / "analysis.json").read_bytes())[str(METHOD_VERSION)]
    figures = [each for seat in analysed(rules).seats for each in (seat.luck, seat.loss)]
    assert figures == pytest.approx(pinned[rules], abs=0.1)


@pytest.mark.parametrize("rules", RuleSet)
def test_turns_add_up_and_the_careless_seat_loses_more(rules):
    strong, careless = seats = analysed(rules).seats
    for seat in seats:
        assert seat.luck == pytest.approx(sum(turn.luck for turn in seat.turns))
        assert seat.loss == pytest.approx(sum(turn.loss for turn in seat.turns))
        assert min(turn.loss for turn in seat.turns) >= 0
    played = sorted(turn.turn for seat in seats for turn in seat.turns)
    assert played == list(range(1, lopsided_table(rules).position.turn + 1))
    assert careless.loss > 4 * strong.loss


@pytest.mark.parametrize("rules", RuleSet)
def test_each_moment_points_at_its_board(rules):
    entries, moments = lopsided_table(rules).entries, analysed(rules).moments
    assert {moment.kind for moment in moments} == set(MomentKind)
    assert list(moments) == sorted(moments, key=lambda moment: -abs(moment.points))
    for moment in moments:
        position, following = replay(entries[: moment.version]).position, entries[moment.version]
        assert (position.turn, position.mover) == (moment.turn, moment.seat)
        if moment.kind is MomentKind.CHOICE:
            assert following.command.move == moment.move != moment.better_move
            assert Rulebook().objection(position, parse_move(moment.better_move)) is None
        else:
            assert following.command and position.has_rolled and 0 < moment.chance < 1


def test_a_review_can_pause_between_turns():
    entries = lopsided_table().entries
    cut = [each.version for each in entries if each.type.startswith("turn-started")][3]
    first = Review(entries[:cut])
    rest = Review(entries[cut:], first.match, had_removal=first.has_removal)
    assert Review(entries).conclude([*first.turns(), *rest.turns()]) == analysed()


def test_luck_is_zero_over_all_that_a_throw_could_show():
    plays, _ = plays_in(lopsided_table().entries)
    rolls = [play.before for play in plays if isinstance(play.move, moves.Roll)]
    spreads = []
    for position in [each for each in rolls if len(each.dice_to_throw) == 2]:
        values = RollValue(
            next(each for each in rolls if each.turn == position.turn), with_removals=True
        )
        throw = ThrowValues(position, moves.Roll(), values, random.Random(), is_thorough=True)
        dice = [die.code for die in position.dice_to_throw]
        lucks = [
            throw.luck_of(suppose(position, moves.Roll(), dict(zip(dice, faces, strict=True))))
            for faces in product(*map(sides_of, dice))
        ]
        assert sum(lucks) == pytest.approx(0, abs=1e-6)
        spreads.append(max(lucks) - min(lucks))
    assert max(spreads) > 1


def test_a_turn_is_judged_without_the_seed_or_anything_that_came_later():
    entries = lopsided_table().entries
    third_turn = next(each.version for each in entries if getattr(each.event, "turn", 0) == 3)
    assert list(Review(entries[:third_turn]).turns()) == list(Review(entries).turns())[:2]


def test_the_throw_that_completes_a_card_is_lucky_and_throwing_it_away_is_a_loss():
    start = msgspec.structs.replace(Table.started().position, bottom_row=("A1",))
    values, dice = RollValue(start, with_removals=False), [die.code for die in start.player.dice]
    faces = [Face.ONE, Face.ONE, Face.ONE, Face.TWO, Face.THREE]
    thrown = suppose(start, moves.Roll(), dict(zip(dice, faces, strict=True)))
    throw = ThrowValues(start, moves.Roll(), values, random.Random(), is_thorough=True)
    assert throw.luck_of(thrown) > 1 and not throw.is_sampled
    assert 0 < throw.chance_of(thrown, or_better=True) < 0.0355  # of three ones or more

    assert loss_while_rolling(thrown, moves.Keep((dice[0],)), values) is None
    loss = loss_while_rolling(suppose(thrown, moves.Keep((dice[4],))), moves.Roll(), values)
    assert loss.points > 1 and str(loss.better_move) == f"keep {' '.join(dice[:3])}"
    claiming = suppose(thrown, moves.Keep(tuple(dice)))
    loss = loss_between_rolls(claiming, parse_move("bonus pink"), with_removals=False)
    assert loss.points > 1 and loss.better_move == suggest_move(claiming)


def test_matches_that_end_early_or_have_four_seats():
    unplayed = Table.started(players=3, length=GameLength.SHORT)
    unplayed.play("resign")
    unplayed.play("resign")
    assert [(seat.luck, seat.loss, seat.turns) for seat in analyse(unplayed.entries).seats] == [
        (0, 0, ())
    ] * 3
    assert any(seat.turns for seat in analyse(moderated_table().entries).seats)
    assert len(analyse(Table.started(players=4).play_randomly(60).entries).seats) == 4
