import random

import pytest
from msgspec.structs import replace

from domain.bots.champion import endings
from domain.bots.champion.choose import choose
from domain.bots.champion.closing import HOARD, best_ending
from domain.bots.champion.hands import Hands
from domain.bots.model.model import WEIGHTS, trained_model
from domain.bots.probability.pool import pool_of
from domain.bots.self_play import play_game, strategy
from domain.game import moves
from domain.game.legality import objection
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.scoring import standings
from domain.game.supposing import suppose
from domain.match.plays import plays_in
from tests.support.hands import holding, luck, with_seat
from tests.support.table import Table

MODEL = trained_model()


def positions(rules, players=2):
    """From random play, which brings up what a bot would avoid."""
    table = Table.started(4, players=players, rules=rules, length=GameLength.SHORT)
    return [play.before for play in plays_in(table.play_randomly(400).entries)[0]]


def test_it_beats_strong():
    wins = 0
    for number in range(40):
        seat, rng = number % 2, random.Random(number)
        bots = [strategy("CHAMPION" if each == seat else "STRONG", rng) for each in range(2)]
        wins += standings(play_game(bots, RuleSet.STANDARD, luck(number)))[seat].rank == 1
    assert wins >= 25


@pytest.mark.parametrize("rules", RuleSet)
def test_its_moves_are_legal_and_depend_on_the_position_alone(rules):
    some = positions(rules, players=3)
    chosen = [choose(position, MODEL) for position in some]
    assert [objection(*each) for each in zip(some, chosen, strict=True)] == [None] * len(some)
    for position, move in list(zip(some, chosen, strict=True))[::-3]:
        endings._endings.cache_clear()
        assert choose(replace(position, dice_thrown=0), MODEL) == move


@pytest.mark.parametrize("rules", RuleSet)
def test_the_endings_that_it_weighs_can_be_reached(rules):
    """It plans afresh after each move, so the last plan must be the hand that it ends with."""
    closing = [each for each in positions(rules) if each.phase is Phase.CLAIMING]
    assert len(closing) > 10
    for position in closing:
        planned = best_ending(position, MODEL)
        while (move := choose(position, MODEL)) != moves.End():
            position = suppose(position, move)
        reached = MODEL.worths(suppose(position, move))[position.mover]
        assert pool_of(position.player.dice) == best_ending(position, MODEL).hand
        assert reached.utility == pytest.approx(planned.worth.utility, abs=0.01)


def test_a_hand_gains_no_colour_but_through_the_free_dice():
    position = holding("", tray="white:1 pink:3 pink:4 green:trade", phase=Phase.EXCHANGING)
    hands = Hands.of(position, claims=False)
    assert (hands.free, hands.size) == (2, 5)
    reached, queue = set(), [hands.first()]
    while queue:
        queue += (new := set(hands.next_to(queue.pop())) - reached)
        reached |= new
    assert max(sum(c != "white" for c in hands.to_take_for(hand)) for hand in reached) == 2


def test_it_declines_a_card_that_would_end_a_lost_game_but_not_with_a_hoard():
    def move_with(dice):
        tray = "pink:6 pink:6 " + " ".join(["white:1", "yellow:1", "orange:2"][n % 3] for n in dice)
        position = holding("", tray=tray, bottom="A4 C2 C6", phase=Phase.CLAIMING, pile_size=0)
        return choose(with_seat(position, 1, points=10), MODEL)

    assert isinstance(move_with(range(6)), moves.Bonus)
    assert isinstance(move_with(range(HOARD - 2)), moves.Claim)


def test_in_the_last_turn_it_plays_for_the_card_that_wins():
    position = holding(
        "pink:6 pink:6 green:7 white:1 white:4 orange:2",
        bottom="A4 B1",
        pile_size=0,
        is_last_turn=True,
        opus_magnum_seat=1,
    )
    behind = with_seat(position, 1, points=5)  # A4 is sure, but only B1 is enough
    rolled = suppose(behind, choose(behind, MODEL))
    assert rolled.player.tray.count("6") == 2 and rolled.phase is Phase.ROLLING
    assert "orange1" in [die.code for die in rolled.player.hand]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_chances_add_up_and_rise_with_points(players):
    position = Table.started(players=players).position
    even = MODEL.worths(position)
    assert sum(each.chance for each in even.values()) == pytest.approx(1)
    assert sum(each.lead for each in even.values()) == pytest.approx(0, abs=1e-6)
    assert all(abs(each.chance - 1 / players) < 0.2 for each in even.values())
    assert MODEL.worths(with_seat(position, 1, points=12))[1].chance > even[1].chance + 0.15


def test_the_weights_are_small():
    assert len(WEIGHTS.read_bytes()) < 1_000_000
