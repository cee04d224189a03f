"""The review of a finished match."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import Game
from tests.support.browser import LAPTOP, MOVE, SMALL_PHONE
from tests.support.results import add_accounts
from tests.support.stored import save
from tests.support.table import lopsided_table

MISTAKES = f"analysis {{ seats {{ mistakes {{ version move {MOVE} betterMove {MOVE} }} }} }}"


@pytest.fixture
def finished(sqlite_server):
    add_accounts(sqlite_server.services.store, lopsided_table().match.players)
    save(sqlite_server.services.store, lopsided_table())
    return lopsided_table().id


@pytest.mark.parametrize("viewport", [LAPTOP, SMALL_PHONE], ids=["laptop", "phone"])
def test_a_moment_is_told_in_words_and_opens_with_both_moves_marked(
    sqlite_server, finished, visit, viewport
):
    seats = sqlite_server.anonymous().match(finished, MISTAKES)["analysis"]["seats"]
    visitor = visit(sqlite_server, viewport=viewport).open(f"matches/{finished}")
    expect(visitor.find(".luck-sentence")).to_contain_text("played most accurately")
    expect(visitor.find(".podium li.seat-0")).to_contain_text("accuracy")
    expect(visitor.page.get_by_role("img", name="Chance to win")).to_be_visible()
    for figure in ("Chance to win is", "Accuracy is", "Luck is"):
        visitor.sees(figure)
    assert not re.search(r"(white|yellow|pink)\d|loss", visitor.find(".results").inner_text())
    assert visitor.accessibility_findings() == [] and not visitor.scrolls("Width")
    assert viewport is SMALL_PHONE or not visitor.scrolls("Height")

    for place, mistake in enumerate(seats[1]["mistakes"]):  # a spectator is shown the loser's
        visitor.find(".moments a").nth(place).click()
        visitor.reaches(mistake["version"])
        expect(visitor.find(".desk")).to_contain_text(re.compile("Played.*to win.*Better.*to win"))
        for mark, move in (("pointed", mistake["move"]), ("advised", mistake["betterMove"])):
            pieces = {move["card"], move["promote"], move["target"], move["color"]} - {None}
            count = len({*pieces, *move["dice"], *move["colors"]}) + (move["kind"] == "ROLL")
            expect(visitor.find(f".{mark}:not(.key)")).to_have_count(count)
        assert visitor.accessibility_findings() == []
        visitor.page.go_back()

    visitor.page.get_by_label("Throws").check()
    visitor.find(".moments a").first.click()
    visitor.reaches(int(re.search(r"replay/(\d+)", visitor.page.url)[1]))
    visitor.page.reload()
    expect(visitor.find(".desk")).to_contain_text("of throws are at least as")


def test_one_who_resigns_at_once_is_not_praised(sqlite_server, players, visit):
    game = Game(players).play_randomly(12)
    game.play("resign", players[0])
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}")
    expect(visitor.find(".podium")).to_contain_text("too few turns to judge")
    expect(visitor.find(".luck-sentence")).to_have_count(0)
