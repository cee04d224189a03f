import json
import random
from functools import cache
from itertools import product
from statistics import fmean

import pytest
from msgspec.structs import replace

from domain.analysis.analysis import METHOD_VERSION, MomentKind
from domain.analysis.loss import mistake_in
from domain.analysis.luck import ThrowValues, luck_of_the_draw
from domain.analysis.review import Review, analyse
from domain.bots.choose import suggest_move
from domain.bots.model.encoding import Skill
from domain.bots.model.model import trained_model
from domain.game import moves
from domain.game.deck import next_cards
from domain.game.dice import Face, sides_of
from domain.game.notation import parse_move
from domain.game.rulebook import Rulebook
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.supposing import suppose
from domain.match.evolve import replay
from domain.match.plays import plays_in
from tests.golden.make import GOLDEN
from tests.support.hands import with_seat
from tests.support.records import moderated_table
from tests.support.table import Table, lopsided_table

MODEL = trained_model()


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
    assert careless.loss > 2 * strong.loss and 0 < careless.accuracy < strong.accuracy - 10 < 90


def test_the_champion_makes_no_mistake():
    table = Table.started(length=GameLength.SHORT)
    while not table.match.has_ended:
        table.play(suggest_move(table.position))
    for seat in analyse(table.entries).seats:
        assert (seat.accuracy, seat.loss, seat.mistakes) == (100, 0, ())


@pytest.mark.parametrize("rules", RuleSet)
def test_there_are_chances_for_each_turn_and_the_end(rules):
    table, (*starts, end) = lopsided_table(rules), analysed(rules).win_chances
    assert [each.turn for each in starts] == list(range(1, table.position.turn + 1))
    assert all(table.entries[each.version - 1].event.turn == each.turn for each in starts)
    assert all(sum(each.chances) == pytest.approx(1, abs=1e-9) for each in starts)
    assert (end.version, end.chances) == (len(table.entries), (1, 0))
    assert 0.3 < starts[0].chances[0] < 0.7 and starts[-1].chances[0] > 0.9


def test_the_chances_favour_the_accurate_and_trust_a_lead_less_between_the_careless():
    start = Table.started().position
    ahead = with_seat(start, 0, points=10)
    accurate, careless = Skill(25, 8), Skill(-35, 8)

    def chance(position, *skills):
        return MODEL.between(skills).worths(position)[0].chance

    assert chance(start, accurate, careless) > 0.8 > 0.2 > chance(start, careless, accurate)
    assert chance(ahead, accurate, accurate) > chance(ahead, careless, careless) + 0.05


def test_at_a_large_table_each_seat_has_its_own_mistakes_worst_first():
    table = Table.started(players=4).play_randomly(150)
    for _ in range(3):
        table.play("resign")
    found = analyse(table.entries)
    for seat in found.seats:
        swings = [each.swing for each in seat.mistakes]
        assert {each.seat for each in seat.mistakes} == {seat.seat}
        assert len(swings) == 3 and swings == sorted(swings) and swings[0] < 0 >= swings[-1]
    left = [each.chances.count(0) for each in found.win_chances[-4:]]
    assert left == [0, 1, 2, 3]


@pytest.mark.parametrize("rules", RuleSet)
def test_each_moment_points_at_its_board(rules):
    entries, moments = lopsided_table(rules).entries, analysed(rules).moments
    assert {moment.kind for moment in moments} == set(MomentKind)
    assert list(moments) == sorted(moments, key=lambda moment: -abs(moment.swing))
    for moment in moments:
        position, following = replay(entries[: moment.version]).position, entries[moment.version]
        assert (position.turn, position.mover) == (moment.turn, moment.seat)
        assert set(moment.dice) <= set(position.player.dice)
        assert 0 <= moment.win_chance <= 1 and -0.002 < moment.win_chance - moment.swing < 1.002
        if moment.kind is MomentKind.CHOICE:
            assert following.command.move == moment.move != moment.better_move
            assert Rulebook().objection(position, parse_move(moment.better_move)) is None
        else:
            assert following.command and position.has_rolled and 0 < moment.chance < 1


def test_a_review_can_pause_between_turns():
    entries = lopsided_table().entries
    cut = [each.version for each in entries if each.type.startswith("turn-started")][3]
    first = Review(entries[:cut])
    rest = Review(entries[cut:], first.match)
    assert Review(entries).conclude([*first.turns(), *rest.turns()]) == analysed()


def test_luck_is_zero_over_all_that_a_throw_could_show():
    plays, _ = plays_in(lopsided_table().entries)
    rolls = [play.before for play in plays if isinstance(play.move, moves.Roll)]
    spreads = []
    for position in [each for each in rolls if len(each.dice_to_throw) == 2]:
        throw = ThrowValues(position, moves.Roll(), MODEL, random.Random(), is_thorough=True)
        dice = [die.code for die in position.dice_to_throw]
        worths = [
            throw.worth_of(suppose(position, moves.Roll(), dict(zip(dice, faces, strict=True))))
            for faces in product(*map(sides_of, dice))
        ]
        chances, leads = zip(*worths, strict=True)
        assert (fmean(chances), fmean(leads)) == pytest.approx(throw.mean, abs=1e-6)
        spreads.append(max(leads) - min(leads))
    assert max(spreads) > 1


def test_luck_is_zero_over_all_cards_that_could_be_drawn():
    plays, _ = plays_in(lopsided_table().entries)
    play = next(each for each in plays if each.after.pile_size < each.before.pile_size)
    kept = tuple(card for card in play.after.top_row if card in play.before.top_row)
    tables = [replace(play.after, top_row=(*kept, card)) for card in next_cards(play.before)]
    lucks = [luck_of_the_draw(play.before, table, MODEL) for table in tables]
    assert sum(lucks) == pytest.approx(0, abs=1e-6) and max(lucks) > 0


def test_a_turn_is_judged_without_the_seed_or_anything_that_came_later():
    entries = lopsided_table().entries
    third_turn = next(each.version for each in entries if getattr(each.event, "turn", 0) == 3)
    assert list(Review(entries[:third_turn]).turns()) == list(Review(entries).turns())[:2]


def test_the_throw_that_completes_a_card_is_lucky_and_throwing_it_away_is_a_loss():
    start = Table.started().position
    start = replace(start, bottom_row=("A1", "C1", "C2", "C3", "C6"))
    dice = [die.code for die in start.player.dice]
    faces = [Face.ONE, Face.ONE, Face.ONE, Face.TWO, Face.THREE]
    last = replace(start, pile_size=0, is_last_turn=True, opus_magnum_seat=1 - start.mover)
    last = with_seat(replace(last, phase=Phase.ROLLING, top_row=()), 1 - start.mover, points=2)
    thrown = suppose(last, moves.Roll(), dict(zip(dice, faces, strict=True)))
    throw = ThrowValues(last, moves.Roll(), MODEL, random.Random(), is_thorough=True)
    assert throw.worth_of(thrown).chance == 1 > throw.mean.chance + 0.5 and not throw.is_sampled
    assert 0 < throw.chance_of(thrown, or_better=True) < 0.0355  # of three ones or more

    assert mistake_in(thrown, moves.Keep((dice[0],)), MODEL) is None
    mistake = mistake_in(suppose(thrown, moves.Keep((dice[4],))), moves.Roll(), MODEL)
    assert mistake.better.chance == 1 and mistake.made.chance < 0.2
    assert set(mistake.better_move.dice) >= set(dice[:3])
    claiming = suppose(thrown, moves.Keep(tuple(dice)))
    mistake = mistake_in(claiming, parse_move("bonus pink"), MODEL)
    assert mistake == (moves.Claim("A1"), (1, 1), (0, -2))


def test_a_seat_that_resigns_after_one_turn_has_no_accuracy():
    table = Table.started()
    while table.position.turn < 3:
        table.play(suggest_move(table.position))
    table.play("resign")
    assert [seat.accuracy for seat in analyse(table.entries).seats] == [None] * 2


def test_matches_that_end_early_or_have_four_seats():
    unplayed = Table.started(players=3, length=GameLength.SHORT)
    unplayed.play("resign")
    unplayed.play("resign")
    assert [(seat.luck, seat.loss, seat.turns) for seat in analyse(unplayed.entries).seats] == [
        (0, 0, ())
    ] * 3
    assert any(seat.turns for seat in analyse(moderated_table().entries).seats)
    assert len(analyse(Table.started(players=4).play_randomly(60).entries).seats) == 4
