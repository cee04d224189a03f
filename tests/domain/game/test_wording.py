import pytest

from domain.game.dice import Face
from domain.game.events import CardDrawn, DiceRolled, DieRerolled
from domain.game.legality import dice_to_return
from domain.game.moves import End, Return, is_chance
from domain.game.notation import parse_move
from domain.game.rules import Phase, RuleSet
from domain.game.wording import describe_move
from domain.match.plays import plays_in
from tests.support.rules import legal_moves
from tests.support.table import Table

FACES = {"yellow2": Face.FIVE, "white1": Face.SWAP, "green1": Face.REROLL, "purple1": Face.ADJUST}


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("keep yellow2", "Keep the yellow 5"),
        ("keep white1 yellow2", "Keep the white swap die and the yellow 5"),
        ("swap white1 orange", "Swap the white swap die for an orange die"),
        ("reroll green1 green1", "Use the green reroll die to throw itself again"),
        ("adjust purple1 yellow2 3", "Use the purple adjust die to turn the yellow 5 to 3"),
        ("return pink1", "Give back a pink die"),
        ("trade green2 pink pink", "Trade a green die for two pink dice"),
        ("bonus blue", "Take a blue die in place of a card"),
        ("mark B2", "Reserve B2 with your marker"),
    ],
)
def test_a_move_in_the_words_of_the_table(move, words):
    assert describe_move(parse_move(move), FACES) == words


@pytest.mark.parametrize("rules", RuleSet)
def test_chance_and_the_dice_to_return_agree_with_play(rules):
    plays, _ = plays_in(Table.started(3, players=3, rules=rules).play_randomly().entries)
    for play in plays:
        drawn = (isinstance(e.event, DiceRolled | DieRerolled | CardDrawn) for e in play.entries)
        assert is_chance(play.move) == any(drawn)
        due, kinds = dice_to_return(play.before), set(map(type, legal_moves(play.before)))
        assert (due > 0) == (Return in kinds)
        if play.before.phase is Phase.EXCHANGING:
            assert (due == 0) == (End in kinds)
        if isinstance(play.move, Return) and play.before.phase is play.after.phase:
            assert dice_to_return(play.after) == due - 1
    assert any(isinstance(play.move, Return) for play in plays)
