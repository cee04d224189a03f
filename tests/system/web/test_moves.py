"""Moves that are easy to get wrong, on small screens and over bad connections."""

import json
import re

import pytest
from playwright.sync_api import expect

from api.usecases import clocks
from api.usecases.permissions import SERVER
from domain.bots.reach import cards_in_reach, dice_for_cards
from domain.game.rules import RuleSet
from tests.support.api import Game
from tests.support.browser import LANDSCAPE, PHONE, SMALL_PHONE, moves_after
from tests.support.results import offers
from tests.support.waiting import eventually


def staged(visitor):
    """The moves that the page keeps for the only match, once there are any."""
    entries = eventually(
        lambda: json.loads(visitor.page.evaluate("localStorage['ciub.staged'] ?? '[]'"))
    )
    return entries[0][1]["moves"]


def test_returning_dice_says_how_many_and_offers_no_impossible_choice(sit):
    visitor, match = sit(lambda at, _: at.phase == "REDUCING" and len(at.player.dice) > 10)
    codes = [die.code for die in match.position.player.dice]
    visitor.sees(f"pick {len(codes) - 5} dice to return")
    for code in codes[5:]:
        visitor.find(f'[data-die="{code}"]').click()
    expect(visitor.find('[data-die][aria-pressed="false"]')).to_have_count(0)

    visitor.click("Pick the 5 that stay")
    for code in codes[-5:]:
        expect(visitor.button("Keep these 5")).to_be_disabled()
        visitor.find(f'[data-die="{code}"]').click()
    visitor.click("Keep these 5")
    assert staged(visitor) == [f"return {' '.join(codes[:-5])}"]


def test_a_move_shows_that_it_is_on_its_way_and_outlives_a_silence_and_a_fresh_clock(
    sit, sqlite_server, players
):
    visitor, match = sit(offers("mark"))
    visitor.page.route("**/graphql", lambda route: None, times=1)  # never answered
    visitor.click("Roll")
    expect(visitor.find(".sending")).to_be_visible()
    sqlite_server.call(clocks.restart_clock(sqlite_server.services, SERVER, match))
    visitor.find("[data-die]").first.wait_for()
    assert moves_after(players[0], match) == ["roll"]


def test_two_quick_taps_on_one_colour_make_a_trade(sit):
    visitor, _ = sit(lambda _, legal: any(move.endswith("white white") for move in legal))
    visitor.find('[data-pick^="TRADE"]').first.click()
    visitor.tap_twice(visitor.find('.actions [data-pick="color WHITE"]'))
    [move] = staged(visitor)
    assert re.fullmatch(r"trade \w+ white white", move)


def test_skipping_ahead_has_words_and_is_far_from_where_the_roll_will_be(
    sqlite_server, players, visit
):
    game = Game(players)
    visitor = visit(sqlite_server, game.waiter, pace=100, viewport=PHONE).open(f"matches/{game.id}")
    visitor.reaches(game.version)
    game.end_turn()
    skip = visitor.button("Skip ahead").bounding_box()
    assert visitor.button("Skip ahead").locator("span").bounding_box()["width"] > 40
    visitor.click("Skip ahead")
    roll = visitor.button("Roll").bounding_box()
    assert skip["y"] + 2 * skip["height"] < roll["y"]


def test_a_skull_in_the_hand_is_named_and_pointed_at(sit):
    def has_one_skull(at, legal):
        faces = [die.face for die in at.player.hand]
        is_open = "roll" not in legal and cards_in_reach(at) and not dice_for_cards(at)
        return faces.count("skull") == 1 and len(faces) > 2 and all(faces) and is_open

    visitor, match = sit(has_one_skull, rules=RuleSet.DESIGNER)
    skull, other, *_ = sorted(match.position.player.hand, key=lambda die: die.face != "skull")
    visitor.button("Roll again").click(force=True)
    expect(visitor.find(".complaint")).to_contain_text(
        f"The {skull.color.lower()} die shows a skull"
    )
    expect(visitor.find(".pointed [data-die]")).to_have_attribute("data-die", skull.code)

    visitor.find(f'[data-die="{other.code}"]').click()
    expect(visitor.find(".actions .button")).to_have_text(["Keep 1", "Cancel"])
    visitor.find(f'[data-die="{skull.code}"]').click()
    expect(visitor.button("Keep 2 and roll")).to_be_visible()


def test_a_phone_shows_a_card_by_the_name_that_a_refusal_uses(sit):
    visitor, _ = sit(lambda at, legal: at.phase == "CLAIMING" and len(legal) == 7, SMALL_PHONE)
    card = visitor.find(".bottom button").first
    card.click(force=True)
    expect(card).to_have_class(re.compile("pointed"))
    expect(card.locator(".card-name")).to_be_visible()
    expect(visitor.find(".complaint")).to_contain_text(card.locator(".card-name").inner_text())

    visitor.find(".color-choices").scroll_into_view_if_needed()
    tray, picker = (visitor.find(each).bounding_box() for each in (".tray", ".color-choices"))
    assert 0 < tray["y"] < tray["y"] + tray["height"] <= picker["y"]


@pytest.mark.parametrize("viewport", [PHONE, LANDSCAPE])
def test_the_first_screen_has_what_a_turn_needs_and_then_the_result(sit, players, viewport):
    visitor, match = sit(
        lambda at, legal: at.turn < 3 and offers("swap")(at, legal), viewport, rated=False
    )
    for part in (".hand .held", ".desk .clock", ".bottom .card-frame", ".guide"):
        expect(visitor.find(part).first).to_be_in_viewport(ratio=0.9)
    if viewport is PHONE:
        assert visitor.find(".die-action").first.bounding_box()["height"] >= 44
    visitor.find(".about").scroll_into_view_if_needed()
    players[1].must("resign", matchId=match.id)
    expect(visitor.find(".results h2").first).to_be_in_viewport()


def test_hints_and_help_are_in_plain_words(sit):
    visitor, _ = sit(offers("swap"), rated=False)
    visitor.click("Hint")
    expect(visitor.find(".advice")).to_have_text(re.compile(r"The champion’s move: \w+ the \w+ "))
    expect(visitor.find(".slot.advised").first).to_be_visible()
    visitor.click("How to play")
    expect(visitor.find(".help")).to_contain_text(
        re.compile("Reserving.*Replacing.*Exchanging.*Running out of time")
    )
