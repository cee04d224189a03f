"""Staged turns, undo, and the short ways through a turn."""

import re

import pytest
from playwright.sync_api import expect

from domain.bots.reach import cards_in_reach, dice_for_cards
from tests.support.api import Game
from tests.support.browser import SMALL_PHONE, moves_after
from tests.support.results import offers
from tests.support.waiting import eventually


def test_moves_are_undone_survive_a_reload_and_go_in_one_request(sit, players):
    visitor, match = sit(lambda at, legal: at.turn < 3 and offers("swap")(at, legal))
    visitor.find('[data-pick^="SWAP"]').first.click()
    visitor.find('.actions [data-pick="color PINK"]').click()
    visitor.keep_all()
    visitor.find('.actions [data-pick="color BLUE"]').click()
    visitor.reaches(match.version, staged=3)
    visitor.page.reload()
    visitor.reaches(match.version, staged=3)
    assert moves_after(players[0], match) == []

    visitor.click("Undo")
    visitor.reaches(match.version, staged=2)
    visitor.page.keyboard.press("Control+z")
    visitor.reaches(match.version, staged=1)
    visitor.keep_all()
    visitor.find('.actions [data-pick="color GREEN"]').click()
    visitor.click("End turn")
    swap, keep, *rest = eventually(lambda: moves_after(players[0], match))
    assert (swap.split()[::2], keep.split()[0], rest) == (
        ["swap", "pink"],
        "keep",
        ["bonus green", "end"],
    )


def test_staged_moves_outlast_a_rivals_resigning_but_not_a_move_from_elsewhere(
    sqlite_server, players, visit
):
    game = Game([*players, sqlite_server.register("Ciara")])
    game.play("roll")
    visitor = visit(sqlite_server, game.mover).open(f"matches/{game.id}")
    visitor.keep_all()
    visitor.reaches(game.version, staged=1)
    game.play("resign", game.waiter)
    visitor.reaches(game.version, staged=1)
    game.play(
        next(m["notation"] for m in game.match["board"]["legalMoves"] if "keep" in m["notation"])
    )
    visitor.reaches(game.version)
    expect(visitor.find(".tray .slot")).to_have_count(1)
    assert visitor.button("Undo").count() == 0


def test_a_turn_in_which_no_card_can_be_made_takes_four_clicks(sit, players):
    def follows_the_first_click(at, _):
        is_first_throw = at.turn < 3 and at.has_rolled and not at.player.tray
        return is_first_throw and not cards_in_reach(at)

    visitor, match = sit(follows_the_first_click)
    visitor.sees("No card can be made this turn")
    visitor.click("Keep all and take a die")
    visitor.find('.actions [data-pick="color PINK"]').click()
    visitor.click("End turn")
    eventually(lambda: moves_after(players[0], match)[-2:] == ["bonus pink", "end"])


def test_one_press_keeps_the_dice_that_make_a_card(sit):
    def has_one_ready(at, _):
        ready = list(dice_for_cards(at).values())
        return len(ready) == 1 and 1 < len(ready[0]) < sum(bool(die.face) for die in at.player.hand)

    visitor, match = sit(has_one_ready)
    [(card, dice)] = dice_for_cards(match.position).items()
    visitor.page.get_by_role("button", name="Keep the dice for").click()
    expect(visitor.find(".tray .slot")).to_have_count(len(match.position.player.tray) + len(dice))
    visitor.sees("Your tray has")
    visitor.click("Keep all")
    expect(visitor.find(f'.offered[data-pick="card {card}"]')).to_be_visible()


def test_a_marker_is_said_to_leave_its_card(sit):
    visitor, _ = sit(lambda at, _: at.phase == "PREPARING" and at.player.marker in at.displayed)
    name = visitor.find('.card-frame[title*="marked by Ada"] .card-name').text_content()
    visitor.find('.bottom [data-pick]:not([title*="marked by"])').first.click()
    visitor.sees(f"Your marker would leave {name}.")
    expect(visitor.button("Move my marker here")).to_be_visible()


def test_an_opponent_gives_more_time(sqlite_server, players, visit):
    game = Game(players, turnSeconds=600)
    mover, waiter = (
        visit(sqlite_server, each).open(f"matches/{game.id}") for each in (game.mover, game.waiter)
    )
    waiter.click("Give more time")
    expect(mover.find(".desk .clock")).to_have_text(re.compile(r"1\d:\d\d"))
    assert mover.button("Give more time").count() == 0


@pytest.mark.parametrize("phase", ["ROLLING", "CLAIMING", "EXCHANGING"])
def test_on_a_small_phone_the_tray_and_the_buttons_are_both_in_view(sit, phase):
    visitor, _ = sit(
        lambda at, _: at.phase == phase and at.player.tray and len(at.player.dice) == 6, SMALL_PHONE
    )
    for part in (".tray", ".desk .actions"):
        expect(visitor.find(part)).to_be_in_viewport(ratio=0.99)
    tray, buttons = (visitor.find(each).bounding_box() for each in (".tray", ".desk .actions"))
    assert tray["y"] + tray["height"] <= buttons["y"]
