import pytest

from domain.game.chance import ChanceFrom
from domain.game.deck import next_cards, pile_by_level
from domain.game.rules import GameLength, RuleSet
from domain.match.plays import plays_in
from tests.support.table import Table


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("length", GameLength)
def test_what_is_known_of_the_pile_fits_each_card_that_is_drawn(players, length):
    table = Table.started(players=players, length=length, rules=RuleSet.DESIGNER)
    plays, _ = plays_in(table.play_randomly(1500).entries)
    draws = [play for play in plays if play.after.pile_size < play.before.pile_size]
    assert len(draws) > 3
    for before, after in ((play.before, play.after) for play in draws):
        [drawn] = set(after.displayed) - set(before.displayed)
        assert drawn in next_cards(before) and drawn not in next_cards(after)
        assert sum(count for _, count in pile_by_level(before)) == before.pile_size
        pile = ChanceFrom(b"key", length, players, before).deck()
        assert len(set(pile)) == before.pile_size and pile[0] in next_cards(before)
