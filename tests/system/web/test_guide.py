"""A newcomer's first turns."""

import re

import pytest
from playwright.sync_api import expect

from domain.bots.odds import estimated_chance
from tests.support.api import Game
from tests.support.browser import PHONE
from tests.support.results import offers


def test_a_first_turn_is_explained_step_by_step_and_the_guide_can_be_skipped(sit):
    visitor, _ = sit(lambda at, legal: at.turn < 3 and offers("swap")(at, legal), rated=False)
    guide = visitor.find(".guide")
    expect(guide).to_contain_text("Swap changes that die")
    assert visitor.accessibility_findings() == []
    visitor.keep_all()
    expect(guide).to_contain_text("More dice make more cards possible")
    visitor.find('.actions [data-pick="color PINK"]').click()
    expect(guide).to_contain_text("Undo takes back")

    visitor.click("Skip the guide")
    visitor.page.reload()
    expect(visitor.button("End turn")).to_be_visible()
    assert guide.count() == 0
    visitor.click("Settings")
    visitor.page.get_by_label("Guide me").check()
    expect(guide).to_contain_text("Undo takes back")


def test_it_says_what_to_aim_for(sit):
    def can_hope(at, _):
        is_open = (
            at.phase == "PREPARING"
            and len(at.player.dice) < 9
            and not any(s.marker for s in at.seats)
        )
        return is_open and max(estimated_chance(at, card) for card in at.bottom_row) > 0.3

    visitor, _ = sit(can_hope, rated=False)
    expect(visitor.find(".guide")).to_contain_text(
        re.compile(r"Aim for .+: it needs .+ chance is \d+%")
    )


@pytest.mark.parametrize(
    ("kind", "words"),
    [("reroll", "Reroll lets"), ("adjust", "Adjust turns"), ("trade", "Press Trade")],
)
def test_each_action_is_explained_when_it_first_comes_up(sit, kind, words):
    def has_only_that(_, legal):
        return {move.split()[0] for move in legal} & {"swap", "reroll", "adjust", "trade"} == {kind}

    visitor, _ = sit(has_only_that)
    expect(visitor.find(".guide")).to_contain_text(words)


def test_a_long_turn_is_played_back_in_four_seconds_and_the_hint_has_words(
    sqlite_server, players, visit
):
    game = Game(players, rated=False)
    visitor = visit(sqlite_server, game.waiter, pace=1, viewport=PHONE)
    visitor.open(f"matches/{game.id}").reaches(game.version)
    # The pauses are added up as they are asked for, so that a slow machine changes nothing.
    visitor.page.evaluate("""() => {
        const real = setTimeout;
        window.pauses = [];
        window.setTimeout = (action, delay) => {
            if (/pacer.js/.test(new Error().stack) && action.name === "wake") pauses.push(delay);
            return real(action, delay);
        };
    }""")
    visitor.set_hidden(True)
    moves = 0
    while legal := [each["notation"] for each in game.match["board"]["legalMoves"]]:
        moves += 1
        first = (
            m for kind in ("roll", "keep", "bonus pink", "end") for m in legal if m.startswith(kind)
        )
        game.play(move := next(first))
        if move == "end":
            break
    visitor.set_hidden(False)

    assert visitor.button("Hint").locator("span").bounding_box()["width"] > 15
    pauses = visitor.page.evaluate("pauses")
    assert len(pauses) == moves == 12 and sum(max(each, 0) for each in pauses[1:]) <= 4000
