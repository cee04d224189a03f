from itertools import combinations

import pytest

from domain.bots.basics import claimable
from domain.bots.probability.exact import exact_chance
from domain.bots.reach import cards_in_reach, dice_for_cards
from domain.game.cards import CARDS
from domain.game.rules import Phase, RuleSet
from domain.match.plays import plays_in
from tests.support.table import Table


@pytest.fixture(scope="module", params=RuleSet)
def positions(request):
    plays, _ = plays_in(Table.started(rules=request.param).play_randomly(400).entries)
    return [play.before for play in plays if play.before.phase in (Phase.PREPARING, Phase.ROLLING)]


def test_a_card_is_out_of_reach_only_if_its_exact_chance_is_zero(positions):
    chances = [
        exact_chance(position, card)
        for position in positions
        for card in claimable(position)
        if card not in cards_in_reach(position)
    ]
    assert set(chances) <= {0, None} and chances.count(0) > 50


def test_the_dice_for_a_card_are_the_fewest_that_fulfil_it(positions):
    found = 0
    for position in (each for each in positions if len(each.player.hand) < 9):
        showing = [die.face for die in position.player.hand if die.face]
        ready, tray = dice_for_cards(position), position.player.tray
        for card in claimable(position):
            subsets = (s for n in range(len(showing) + 1) for s in combinations(showing, n))
            fewest = next((s for s in subsets if CARDS[card].is_fulfilled_by((*tray, *s))), None)
            assert (fewest is None) == (card not in ready)
            if card in ready:
                faces = [die.face for die in ready[card]]
                assert len(faces) == len(fewest) and CARDS[card].is_fulfilled_by((*tray, *faces))
                assert card in cards_in_reach(position)
                found += 1
    assert found
