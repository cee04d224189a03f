"""What holds for every level: legal moves, turns that end, and the order of strength."""

import random

import pytest
from msgspec.structs import replace

from domain.bots.choose import choose_move, suggest_move
from domain.bots.self_play import play_game, strategy
from domain.game.dice import COLOR_OF
from domain.game.evolve import stop
from domain.game.legality import objection
from domain.game.rules import TURN_LIMIT, GameLength, Phase, RuleSet
from domain.game.scoring import standings
from domain.match.options import BotLevel
from tests.support.hands import EVERY_COLOR, after, holding, luck
from tests.support.table import Table


def finish_turn(position, level):
    """`after` refuses an illegal move."""
    rng, turn = random.Random(0), position.turn
    for _ in range(150):
        position = after(position, choose_move(position, level, rng), luck(turn, players=4))
        if position.turn != turn or position.is_over:
            return position
    pytest.fail(f"{level} did not finish its turn")


@pytest.mark.parametrize(
    ("rules", "length", "levels"),
    [
        ("STANDARD", "NORMAL", "EASY EASY"),
        ("DESIGNER", "SHORT", "EASY EASY"),
        ("STANDARD", "SHORT", "STRONG MEDIUM EASY STRONG"),
        ("DESIGNER", "NORMAL", "MEDIUM STRONG EASY"),
        ("STANDARD", "NORMAL", "CHAMPION CHAMPION"),
        ("DESIGNER", "SHORT", "CHAMPION EASY CHAMPION CHAMPION"),
    ],
)
def test_bots_finish_a_match_through_the_ordinary_commands(rules, length, levels):
    levels = [BotLevel(level) for level in levels.split()]
    table = Table.started(players=len(levels), rules=RuleSet(rules), length=GameLength(length))
    while not table.match.has_ended:
        table.play(choose_move(table.position, levels[table.position.mover], table.random))
    assert table.position.opus_magnum_seat is not None
    assert table.position.turn < TURN_LIMIT / 2


@pytest.mark.parametrize("rules", RuleSet)
@pytest.mark.parametrize("level", BotLevel)
def test_a_bot_can_take_over_from_random_play(level, rules):
    table = Table.started(3, players=3, rules=rules, length=GameLength.SHORT)
    table.play_randomly(40).play("resign", seat=1)
    phases = set()
    while not table.match.has_ended and table.position.turn < 30:
        phases.add(table.position.phase)
        if level in (BotLevel.EASY, BotLevel.MEDIUM) or table.random.random() < 0.03:
            finish_turn(table.position, level)
        table.play_randomly(1)
    assert {Phase.PREPARING, Phase.ROLLING, Phase.CLAIMING, Phase.EXCHANGING} <= phases


@pytest.mark.parametrize("rules", RuleSet)
@pytest.mark.parametrize("level", BotLevel)
def test_a_bot_copes_with_the_largest_hand_and_an_empty_supply(level, rules):
    rest = [*COLOR_OF.values()]
    for color in EVERY_COLOR.split():
        rest.remove(color)
    for bottom in ("A4 A10", ""):
        position = holding(EVERY_COLOR, theirs=" ".join(rest), bottom=bottom, top="B1", rules=rules)
        assert position.supply.is_empty
        finish_turn(replace(position, phase=Phase.PREPARING), level)


@pytest.mark.parametrize("level", ["EASY", "MEDIUM", "STRONG"])
def test_a_bot_claims_a_card_that_it_has_fulfilled(level):
    position = holding("", tray="pink:6 pink:6", bottom="A1 A4", top="B1", phase=Phase.CLAIMING)
    assert str(choose_move(position, BotLevel(level), random.Random(0))) == "claim A4 B1"


@pytest.mark.parametrize("level", BotLevel)
def test_dice_above_a_limit_become_white_rather_than_lost(level):
    position = holding("", tray="pink:6 " * 6, bottom="C2", phase=Phase.EXCHANGING)
    assert len(finish_turn(position, level).seats[0].dice) == 6


@pytest.mark.parametrize("rules", RuleSet)
@pytest.mark.parametrize(
    "pair", [("EASY", "RANDOM"), ("MEDIUM", "EASY"), ("STRONG", "MEDIUM")], ids=" over ".join
)
def test_each_level_beats_the_one_below(pair, rules):
    wins = 0
    for number in range(8):
        seat, rng = number % 2, random.Random(number)
        strategies = [strategy(pair[each != seat], rng) for each in range(2)]
        final = play_game(strategies, rules, luck(number, length=GameLength.SHORT))
        wins += standings(final)[seat].rank == 1
    assert wins >= 6


def test_the_suggestion_is_what_champion_plays():
    table = Table.started(5)
    for _ in range(60):
        move = suggest_move(table.position)
        assert objection(table.position, move) is None
        assert move == choose_move(table.position, BotLevel.CHAMPION, table.random)
        table.play(move)


def test_there_is_no_move_when_nobody_is_on_turn():
    over = stop(holding("white"))
    assert suggest_move(over) is None
    with pytest.raises(ValueError, match="no seat is on turn"):
        choose_move(over, BotLevel.EASY, random.Random(0))
