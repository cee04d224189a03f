import pytest

from domain.game.dice import DieStatus
from domain.game.rules import Phase, RuleSet
from tests.support.positions import after, hand, legal, preparing, refusal, rolling, tray

DESIGNER = RuleSet.DESIGNER


class TestKeeping:
    def test_a_die_is_kept_whatever_it_shows(self):
        position = after(rolling("white1:swap white2:3 white3:1"), "keep white1", "keep white2")
        assert (tray(position), hand(position)) == ("white1:swap white2:3", "white3:1")

    def test_several_dice_are_the_same_as_one_after_another(self):
        position = rolling("white1:1 white2:2 white3:3")
        assert after(position, "keep white2 white1") == after(
            position, "keep white1", "keep white2"
        )

    @pytest.mark.parametrize(
        ("move", "why"),
        [
            ("keep white1 pink1", "pink1 has not been rolled and cannot be kept"),
            ("keep white1 white2", "white2 is already in the tray"),
            ("keep white1 white6", "white6 is not one of seat 0's dice"),
            ("keep white1 white1", "white1 is named twice"),
        ],
    )
    def test_one_bad_die_refuses_them_all(self, move, why):
        assert refusal(rolling("white1:1 pink1", tray="white2:2"), move) == why

    def test_keeping_the_last_die_ends_the_phase(self):
        assert after(rolling("white1:1 white2:2"), "keep white1 white2").phase is Phase.CLAIMING


class TestTheNextRoll:
    @pytest.mark.parametrize("rules", RuleSet)
    def test_each_roll_must_be_earned_anew(self, rules):
        position = rolling("white1:1 white2:2", rules=rules)
        assert refusal(position, "roll").startswith("a die must go to the tray")
        assert "roll" not in legal(after(position, "keep white1", "roll"))

    def test_it_leaves_the_tray_alone(self):
        position = after(rolling("white1:1 white2:2"), "keep white1", "roll", throws="4")
        assert (tray(position), hand(position)) == ("white1:1", "white2:4")

    def test_a_swap_earns_it_only_under_the_designer_s_rules(self):
        dice, swap = "white1:swap white2:2", "swap white1 pink"
        assert "roll" not in legal(after(rolling(dice), swap))
        assert "roll" in legal(after(rolling(dice, rules=DESIGNER), swap))


class TestSwapping:
    def test_the_die_goes_to_the_supply_for_an_inactive_one(self):
        position = after(rolling("white1:swap white2:2"), "swap white1 pink")
        assert hand(position) == "white2:2 pink1"
        assert position.supply.stacks["white"][0] == "white1"

    @pytest.mark.parametrize(
        ("move", "why"),
        [
            ("swap white1 white", "white1 must be swapped for another colour"),
            ("swap white1 pink", "the supply has no pink die"),
            ("swap white2 blue", "white2 does not show swap"),
            ("swap white3 blue", "white3 is in the tray, so its swap cannot be used"),
        ],
    )
    def test_refusals(self, move, why):
        position = rolling("white1:swap white2:2", tray="white3:swap", supply="white20 blue1")
        assert refusal(position, move) == why

    @pytest.mark.parametrize(
        ("rules", "expected"),
        [(RuleSet.STANDARD, "white3:4 pink1"), (DESIGNER, "white3:4 pink1:6")],
    )
    def test_the_new_die_joins_the_next_roll_only_under_the_designer_s_rules(self, rules, expected):
        position = rolling("white1:swap white2:2 white3:3", rules=rules)
        position = after(position, "swap white1 pink", "keep white2", "roll", throws="4 6")
        assert hand(position) == expected

    @pytest.mark.parametrize(
        ("rules", "phase"), [(RuleSet.STANDARD, Phase.CLAIMING), (DESIGNER, Phase.ROLLING)]
    )
    def test_the_phase_ends_when_a_roll_would_throw_nothing(self, rules, phase):
        assert after(rolling("white1:swap", rules=rules), "swap white1 pink").phase is phase


class TestRerolling:
    def test_the_target_is_thrown_and_the_die_is_spent(self):
        position = after(rolling("pink1:3 green1:reroll"), "reroll green1 pink1", throws="6")
        assert hand(position) == "pink1:6 green1:reroll"
        assert refusal(position, "reroll green1 pink1") == "green1 has already used its reroll"

    def test_it_does_not_earn_the_next_roll(self):
        assert "roll" not in legal(after(rolling("pink1:3 green1:reroll"), "reroll green1 pink1"))

    def test_a_spent_die_can_be_kept_or_thrown_again(self):
        position = after(rolling("pink1:3 green1:reroll"), "reroll green1 pink1")
        assert tray(after(position, "keep green1")) == "green1:reroll"
        assert hand(after(position, "keep pink1", "roll", throws="7")) == "green1:7"

    def test_a_die_that_rerolls_itself_is_active_again(self):
        position = after(rolling("green1:reroll"), "reroll green1 green1", throws="reroll")
        assert position.player.die("green1").status is DieStatus.ACTIVE

    def test_it_brings_an_inactive_die_into_play(self):
        position = after(rolling("pink1 green1:reroll"), "reroll green1 pink1", throws="5")
        assert "keep pink1" in legal(position)

    def test_the_tray_is_out_of_reach(self):
        position = rolling("green1:reroll", tray="pink1:3")
        assert refusal(position, "reroll green1 pink1").startswith("pink1 is in the tray")


class TestAdjusting:
    def test_the_target_turns_and_the_die_goes_to_the_tray_which_earns_a_roll(self):
        position = after(rolling("pink1:3 blue1:adjust"), "adjust blue1 pink1 6")
        assert (hand(position), tray(position)) == ("pink1:6", "blue1:adjust")
        assert "roll" in legal(position)

    def test_the_target_s_new_action_can_be_used_at_once(self):
        position = after(rolling("green1 blue1:adjust"), "adjust blue1 green1 reroll")
        assert "reroll green1 green1" in legal(position)

    def test_a_spent_die_can_be_turned_to_the_side_that_it_shows(self):
        position = rolling("pink1:3 green1:reroll blue1:adjust")
        position = after(position, "reroll green1 pink1", "adjust blue1 green1 reroll")
        assert "reroll green1 pink1" in legal(position)

    def test_a_die_that_adjusts_itself_goes_to_the_tray_with_its_number(self):
        assert tray(after(rolling("blue1:adjust"), "adjust blue1 blue1 2")) == "blue1:2"

    @pytest.mark.parametrize(
        ("move", "why"),
        [
            ("adjust blue1 blue1 swap", "blue1 can adjust itself only to a number"),
            ("adjust blue1 pink1 7", "pink1 has no side that shows 7"),
            ("adjust blue1 pink2 6", "pink2 is in the tray and cannot be adjusted"),
            ("adjust pink1 blue1 1", "pink1 does not show adjust"),
        ],
    )
    def test_refusals(self, move, why):
        assert refusal(rolling("pink1:3 blue1:adjust", tray="pink2:4"), move) == why

    def test_equal_sides_are_listed_once(self):
        listed = legal(rolling("yellow1:1 blue1:adjust"))
        assert [move[-1] for move in listed if "blue1 yellow1" in move] == ["1", "3", "5"]


class TestSkulls:
    def test_a_rolled_skull_goes_to_the_tray_and_earns_the_next_roll(self):
        position = after(preparing("white1 green1"), "roll", throws="1 skull")
        assert (tray(position), "roll" in legal(position)) == ("green1:skull", True)

    @pytest.mark.parametrize("move", ["reroll blue1 green1", "adjust blue2 green1 skull"])
    def test_so_does_a_skull_that_comes_up_in_another_way(self, move):
        position = after(rolling("green1:7 blue1:reroll blue2:adjust"), move, throws="skull")
        assert "green1:skull" in tray(position)

    def test_a_roll_of_skulls_alone_ends_the_phase(self):
        assert after(preparing("green1"), "roll", throws="skull").phase is Phase.CLAIMING

    def test_under_the_designer_s_rules_it_stays_in_hand_and_blocks_the_roll(self):
        position = preparing("white1 green1", rules=DESIGNER)
        position = after(position, "roll", "keep white1", throws="1 skull")
        assert hand(position) == "green1:skull"
        assert refusal(position, "roll").startswith("green1 shows a skull")

    @pytest.mark.parametrize(
        "move", ["keep green1", "reroll blue1 green1", "adjust blue2 green1 7"]
    )
    def test_until_it_is_kept_or_changed(self, move):
        position = rolling("white1:1 green1:skull blue1:reroll blue2:adjust", rules=DESIGNER)
        assert "roll" in legal(after(position, "keep white1", move, throws="7"))
