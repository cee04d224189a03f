import pytest

from domain.game.rules import Phase
from tests.support.positions import NEXT_CARD, after, claiming, hand, legal, reducing, refusal

TWO_SIXES = "pink1:6 pink2:6"  # fulfils A4


def test_a_claim_takes_the_card_promotes_another_and_refills_the_top_row():
    position = claiming(tray=TWO_SIXES, bottom="A3 A4 A5", top="B1 B2 B3", pile=3)
    position = after(position, "claim A4 B3")
    assert (position.player.cards, position.player.points) == (("A4",), 4)
    assert position.bottom_row == ("A3", "B3", "A5")
    assert (position.top_row, position.pile_size) == (("B1", "B2", NEXT_CARD), 2)


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("claim A3 B1", "A3 needs 2 4 6 in the tray"),
        ("claim A6 B1", "A6 is not displayed"),
        ("claim A4", "claiming A4 must name a top-row card to promote"),
        ("claim A4 A1", "A1 is not in the top row and cannot be promoted"),
        ("bonus", "the bonus die needs a colour from the supply"),
    ],
)
def test_refusals(move, why):
    assert refusal(claiming(tray=TWO_SIXES), move) == why


def test_the_top_row_is_out_of_reach():
    assert refusal(claiming(tray=TWO_SIXES, bottom="A1", top="A4 B1"), "claim A4 B1").startswith(
        "A4 is in the top row"
    )


def test_a_marker_keeps_others_from_claiming():
    position = claiming(tray=TWO_SIXES, markers={1: "A4"})
    assert refusal(position, "claim A4 B1") == "A4 carries seat 1's marker"


def test_a_player_s_own_marker_comes_back_from_a_claimed_card():
    assert after(claiming(tray=TWO_SIXES, markers={0: "A4"}), "claim A4 B1").player.marker is None


def test_a_promoted_card_takes_its_marker_along():
    position = after(claiming(tray=TWO_SIXES, markers={1: "B1"}), "claim A4 B1")
    assert position.marked_by("B1") == 1


def test_with_an_empty_pile_the_row_closes_up():
    position = claiming(tray=TWO_SIXES, bottom="A3 A4 A5", pile=0)
    assert refusal(position, "claim A4 B1") == "the pile is empty, so no card is promoted"
    assert after(position, "claim A4").bottom_row == ("A3", "A5")


def test_the_bonus_die_is_inactive_and_can_be_taken_instead_of_a_card():
    position = after(claiming(tray=TWO_SIXES), "bonus blue")
    assert (hand(position), position.phase) == ("blue1", Phase.EXCHANGING)


def test_the_bonus_die_must_be_in_the_supply():
    assert legal(claiming(tray="white1:1", supply="pink7 blue2")) == ["bonus pink", "bonus blue"]


def test_an_empty_supply_gives_no_bonus():
    position = claiming(tray="white1:1", supply="")
    assert legal(position) == ["bonus"]
    assert after(position, "bonus").seats == position.seats


@pytest.mark.parametrize(
    ("dice", "move", "phase"),
    [
        ("white1 white2 white3", "claim A4 B1", Phase.EXCHANGING),
        ("white1 white2 white3 white4", "claim A4 B1", Phase.REDUCING),
        ("white1 white2 white3 white4", "bonus blue", Phase.EXCHANGING),
    ],
)
def test_only_a_claim_with_more_than_five_dice_leads_to_reducing(dice, move, phase):
    assert after(claiming(dice, tray=TWO_SIXES), move).phase is phase


def test_reducing_takes_dice_from_hand_or_tray_and_ends_at_five():
    position = reducing("white1 white2 white3 white4 white5", tray=TWO_SIXES)
    assert after(position, "return pink1").phase is Phase.REDUCING
    assert after(position, "return pink1", "return white1").phase is Phase.EXCHANGING
    assert after(position, "return pink1 white1") == after(
        position, "return pink1", "return white1"
    )


def test_one_return_cannot_reach_into_the_next_phase():
    position = reducing("pink1 pink2 pink3 pink4 pink5 pink6")
    assert refusal(position, "return pink1 pink2") == "reducing stops at 5 dice"
