import pytest
from msgspec.structs import replace

from domain.game.dice import Die
from domain.game.events import FinishReason
from domain.game.position import Seat
from domain.game.rules import Phase
from domain.game.scoring import standings
from tests.support.positions import (
    after,
    caused,
    claiming,
    exchanging,
    hand,
    legal,
    preparing,
    refusal,
    rolling,
)

TWO_SIXES = "pink1:6 pink2:6"  # fulfils A4
LAST_TURN = {"pile": 0, "opus_magnum_seat": 1, "is_last_turn": True}


def ranks(position):
    return [standing.rank for standing in standings(position)]


class TestTheOpusMagnum:
    def test_the_claim_that_empties_the_pile_does_not_win_it(self):
        position = after(claiming(tray=TWO_SIXES, pile=1), "claim A4 B1")
        assert (position.pile_size, position.player.cards) == (0, ("A4",))

    def test_the_next_claim_does(self):
        player = after(claiming(tray=TWO_SIXES, pile=0), "claim A4").player
        assert (player.cards, player.points) == (("A4", "D1"), 9)

    def test_emptying_the_pile_by_removing_can_win_it_in_the_same_turn(self):
        moves = ["remove B1", "roll", "keep pink1 pink2", "claim A4"]
        assert after(preparing("pink1 pink2", pile=1), *moves, throws="6 6").opus_magnum_seat == 0

    def test_it_is_won_once(self):
        assert after(claiming(tray=TWO_SIXES, **LAST_TURN), "claim A4").player.cards == ("A4",)


class TestTheLastRound:
    def test_a_last_turn_starts_with_the_roll(self):
        position = after(claiming(tray=TWO_SIXES, pile=0), "claim A4", "end")
        assert (position.is_last_turn, position.phase) == (True, Phase.ROLLING)
        assert legal(position) == ["roll"]

    def test_it_can_claim_from_the_top_row(self):
        position = claiming(tray=TWO_SIXES, bottom="A1", top="B1 A4 B2", **LAST_TURN)
        assert after(position, "claim A4").top_row == ("B1", "B2")

    def test_markers_still_protect(self):
        position = claiming(tray=TWO_SIXES, markers={1: "A4"}, **LAST_TURN)
        assert refusal(position, "claim A4") == "A4 carries seat 1's marker"

    def test_the_game_ends_on_reaching_the_winner_of_the_opus_magnum(self):
        position = exchanging(tray=TWO_SIXES, players=3, turn=30, **LAST_TURN)
        assert caused(position, "end")[-1].reason is FinishReason.LAST_ROUND_PLAYED
        final = after(position, "end")
        assert (final.active_seat, final.phase, final.turn) == (None, None, 30)
        assert (hand(final), legal(final)) == ("pink1 pink2", [])
        assert refusal(final, "resign", seat=0) == "the game is over"


@pytest.mark.parametrize(
    ("points", "dice", "expected"),
    [
        ((9, 12, 3), (8, 4, 5), [2, 1, 3]),
        ((9, 9, 9), (5, 7, 6), [3, 1, 2]),
        ((9, 9, 3), (5, 5, 9), [1, 1, 3]),
    ],
)
def test_points_rank_first_then_dice_and_equals_share_a_rank(points, dice, expected):
    seats = [Seat((Die("white1"),) * n, points=p) for p, n in zip(points, dice, strict=True)]
    assert ranks(replace(preparing(), seats=tuple(seats))) == expected


class TestResigning:
    def test_dice_and_marker_go_back_and_cards_stay(self):
        position = after(claiming(tray=TWO_SIXES, players=3, markers={0: "A1"}), "claim A4 B1")
        position = after(position, "resign")
        assert position.seats[0] == Seat(dice=(), cards=("A4",), points=4, marker=None)
        assert position.supply.count("pink") == 7

    def test_on_turn_it_starts_the_next_turn(self):
        position = after(rolling("white1:1", players=3), "resign")
        assert (position.turn, position.active_seat, position.phase) == (2, 1, Phase.PREPARING)

    def test_off_turn_the_turn_goes_on_and_the_seat_is_skipped_without_a_number(self):
        position = after(exchanging("white1", players=3), "resign", seat=1)
        assert (position.turn, position.active_seat) == (1, 0)
        position = after(position, "end")
        assert (position.turn, position.active_seat) == (2, 2)

    def test_it_is_possible_once(self):
        position = after(preparing(players=3), "resign", seat=1)
        assert refusal(position, "resign", seat=1) == "seat 1 has left the game"

    def test_it_ranks_below_all_who_stayed_or_left_later(self):
        position = after(claiming(tray=TWO_SIXES, players=4), "claim A4 B1", "resign")
        assert ranks(after(position, "resign", seat=3)) == [4, 1, 1, 3]

    @pytest.mark.parametrize("seat", [0, 1])
    def test_the_game_ends_with_one_player_left(self, seat):
        position = rolling("white1:1")
        assert caused(position, "resign", seat=seat)[-1].reason is FinishReason.ONE_PLAYER_LEFT
        assert ":" not in hand(after(position, "resign", seat=seat))

    def test_the_last_round_still_ends_at_the_seat_of_the_opus_magnum(self):
        position = after(exchanging("white1", players=3, **LAST_TURN), "resign", seat=1)
        assert not position.is_over
        assert after(position, "end").is_over

    def test_it_is_not_listed(self):
        assert "resign" not in legal(preparing())


def test_the_game_ends_when_turn_500_does():
    assert after(exchanging("white1", turn=499), "end").turn == 500
    assert caused(exchanging("white1", turn=500), "end")[-1].reason is FinishReason.TURN_LIMIT
