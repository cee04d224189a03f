"""Matches played by clicking."""

import re

from playwright.sync_api import expect

from domain.bots.reach import cards_in_reach, dice_for_cards
from tests.support.api import Caller, Game
from tests.support.browser import PHONE, POSITION, click_until_sent
from tests.support.damage import back_up
from tests.support.results import reach


def test_two_browsers_play_a_match_to_its_end_while_a_third_watches(sqlite_server, visit):
    api = sqlite_server.anonymous()
    host, guest, watcher = (visit(sqlite_server, guide=False) for _ in range(3))
    host.open().click("Create a table")
    host.take_name("Ada")
    host.page.get_by_label("Short").check()
    host.page.get_by_label("Rated").uncheck()
    host.click("Open the table")
    match_id = host.match_id
    guest.open().click("Join")
    guest.take_name("Brendan")
    watcher.open(f"matches/{match_id}").sees("Brendan")
    host.click("Start the match")
    watcher.sees("You are watching")

    while (match := api.match(match_id, POSITION))["status"] == "PLAYING":
        mover = [host, guest][match["board"]["activeSeat"]]
        click_until_sent(api, match, mover.play)
        assert not mover.scrolls("Height")
        assert watcher.find("[data-pick], [data-die]").count() == 0

    result = api.match(match_id, "finishReason standings { rank points player { name } }")
    assert result["finishReason"] == "LAST_ROUND_PLAYED"
    for visitor in (host, guest, watcher):
        for standing in result["standings"]:
            place = visitor.find(".podium li").filter(has_text=standing["player"]["name"])
            expect(place).to_contain_text(f"{standing['points']} points")
    assert watcher.button("Rematch").count() == 0
    watcher.sees("won the Opus Magnum")
    assert "Seat " not in watcher.find(".log").inner_text()

    watcher.click("Check the dice")
    watcher.sees("The dice were fair")
    watcher.sees("agrees with what this browser saw during play")


def test_every_kind_of_move_can_be_clicked(sqlite_server, players, visit):
    ada = players[0]
    visitor = visit(sqlite_server, ada)
    # The whole match above always removes, claims and ends turns.
    untried = {"MARK", "KEEP", "SWAP", "REROLL", "ADJUST", "BONUS", "RETURN", "TRADE", "EXCHANGE"}
    game = Game(players, rated=False)
    while untried:
        if game.match["status"] != "PLAYING":
            game = Game(players, rated=False)
        match = ada.match(game.id, POSITION)
        legal = match["board"]["legalMoves"]
        new = [move for move in legal if move["kind"] in untried]
        if game.mover is ada and new:
            move = new[-1]
            visitor.open(f"matches/{game.id}")
            click_until_sent(ada, match, visitor.play, first=move)
            untried.remove(move["kind"])
            game.match = ada.match(
                game.id, "status version board {activeSeat legalMoves {notation}}"
            )
        else:
            visitor.open("elsewhere")  # to save drawing the moves in between
            notations = [move["notation"] for move in legal]
            keen = [each for each in notations if each.endswith(("green", "purple", "end"))]
            plain = [each for each in notations if not each.startswith("claim")]
            game.play(game.random.choice(keen or plain))


def test_a_newcomer_plays_a_bot_after_two_clicks_and_sees_each_of_its_moves(sqlite_server, visit):
    api, visitor = sqlite_server.anonymous(), visit(sqlite_server, pace=0.1)
    visitor.open().click("Play a bot", "Continue")
    match_id = visitor.match_id
    visitor.click("Roll")
    visitor.find("[data-die]").first.wait_for()  # or the hint may be for the board before the roll
    expect(visitor.find(".bottom .card-odds").first).to_contain_text("%")
    visitor.click("Hint")
    visitor.sees("The champion’s move")
    visitor.keep_all()
    visitor.sees(re.compile("No card this time|You made it"))
    if visitor.button("Take a die instead").count():
        visitor.click("Take a die instead")
    visitor.find(".supply button").filter(has_text="Pink").click()
    expect(visitor.button("End turn")).to_be_visible()

    before = api.match(match_id, "version")["version"]
    visitor.page.evaluate("""() => {
        const table = document.querySelector(".table");
        window.versions = [];
        new MutationObserver(() => versions.push(Number(table.dataset.version)))
            .observe(table, { attributeFilter: ["data-version"] });
    }""")
    visitor.click("End turn")
    expect(visitor.button("Roll")).to_be_visible()

    events = api.match(match_id, f"events(after: {before}) {{ version move }}")["events"]
    move_ends = [event["version"] - 1 for event in events[1:] if event["move"]]
    assert len(move_ends) >= 4
    own_moves = 2  # which were seen as they were staged
    assert visitor.page.evaluate("versions") == [*move_ends[own_moves:], events[-1]["version"]]
    expect(visitor.find("#announcer")).to_contain_text("began turn")

    visitor.click("Resign", "Yes, resign")
    visitor.sees("Easy Bot 1 wins")
    visitor.click("Rematch")
    expect(visitor.button("Roll")).to_be_visible()
    player = Caller(api.url, visitor.page.evaluate("JSON.parse(localStorage['ciub.login']).token"))
    assert player.match(visitor.match_id, "rematchOf { id }")["rematchOf"] == {"id": match_id}


def test_the_page_resumes_after_a_restart_in_mid_turn(sqlite_url, spawn, visit):
    server = spawn(sqlite_url)
    game = Game([server.register(name) for name in ("Ada", "Brendan")])
    mover = visit(server, game.mover).open(f"matches/{game.id}")
    watcher = visit(server).open(f"matches/{game.id}")
    mover.click("Roll")
    mover.find("[data-die]").first.click()
    watcher.sees("rolled")

    server.kill()
    watcher.sees("The server is out of reach")
    mover.click("Keep 1 and roll")
    server.start()

    for visitor in (mover, watcher):
        expect(visitor.find(".tray .slot")).to_have_count(1)
        expect(visitor.find(".offline")).to_have_count(0)
    kept = game.mover.match(game.id, "events(types: [DICE_KEPT]) { move }")["events"]
    assert len(kept) == 1
    game.play("resign", game.waiter)
    mover.sees("You win!")


def test_a_move_whose_answer_is_lost_is_made_once(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, game.mover).open(f"matches/{game.id}")
    visitor.reaches(game.version)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    visitor.page.route("**/graphql", lose_the_answer, times=1)
    visitor.click("Roll")
    visitor.keep_all()
    expect(visitor.find(".tray .slot")).to_have_count(5)
    events = game.mover.match(game.id, f"events(after: {game.version}) {{ move }}")["events"]
    assert [event["move"] for event in events if event["move"]] == ["roll"]


def test_a_turn_is_played_by_keyboard_and_a_refusal_is_explained(sqlite_server, players, visit):
    def is_open(at, legal):
        is_first_throw = at.has_rolled and not at.player.tray and "roll" not in legal
        return is_first_throw and at.turn < 3 and cards_in_reach(at) and not dice_for_cards(at)

    match = reach(sqlite_server, players, is_open)
    visitor = visit(sqlite_server, players[0], viewport=PHONE).open(f"matches/{match.id}")
    visitor.reaches(match.version)

    def press(selector):
        for _ in range(40):
            if visitor.find(f"{selector}:focus").count():
                return visitor.page.keyboard.press("Enter")
            visitor.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    press('.actions [aria-disabled="true"]')
    reason = players[0].mutate("playMove", matchId=match.id, move="roll")["refusal"]["message"]
    expect(visitor.find(".complaint")).to_contain_text(reason, ignore_case=True)

    press("[data-die]")
    expect(visitor.find('[data-die][aria-pressed="true"]')).to_have_count(1)
    visitor.page.keyboard.press("Escape")
    expect(visitor.find('[data-die][aria-pressed="true"]')).to_have_count(0)
    press("[data-die]")
    press(".actions .primary")
    expect(visitor.find(".tray .slot")).to_have_count(1)
    expect(visitor.find(".desk")).to_be_focused()
    expect(visitor.find(".log li").last).to_contain_text("rolled")


def test_the_page_goes_back_with_a_server_that_has_lost_a_move(
    sqlite_server, players, visit, tmp_path
):
    game = Game(players)
    back_up(tmp_path / "ciub.db", tmp_path / "snapshot.db")
    mover = visit(sqlite_server, game.mover).open(f"matches/{game.id}")
    mover.click("Roll")
    mover.sees("rolled")

    back_up(tmp_path / "snapshot.db", tmp_path / "ciub.db")

    mover.reaches(game.version)
    expect(mover.button("Roll")).to_be_visible()
