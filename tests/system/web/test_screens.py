"""Finding a match, looking back on one, and the rankings."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.api import Game
from tests.support.browser import LAPTOP, SMALL_PHONE
from tests.support.forgeries import change_a_face
from tests.support.play import await_counted

MARKUP = '<img src=x onerror="alert(1)">$&</b>'


@pytest.fixture
def finished(players):
    """A rated match that Brendan wins."""
    game = Game(players).play_randomly(25)
    game.play("resign", players[0])
    await_counted(players[0], game.id)
    return game


def test_a_private_table_is_joined_by_its_link(sqlite_server, players, visit):
    host, guest = visit(sqlite_server, players[0]).open(), visit(sqlite_server, players[1])
    host.click("Create a table")
    host.page.get_by_label("Private").check()
    host.click("Open the table")
    link = host.page.get_by_label("Invite someone").input_value()

    guest.open(f"matches/{host.match_id}").sees("This table is private")
    assert guest.button("Take a seat").count() == 0
    guest.page.goto(link)
    guest.click("Take a seat")
    host.click("Add a bot: Easy", "Remove Easy Bot 1", "Close the table")
    guest.sees("The host or organiser cancelled the match.")


def test_a_quick_match_leads_to_ratings_and_a_rematch(sqlite_server, players, visit):
    ada, brendan = (visit(sqlite_server, player).open() for player in players)
    ada.click("Quick match")
    ada.sees("Waiting for players")
    first = ada.match_id
    brendan.click("Quick match")
    expect(ada.find(".desk .clock")).to_contain_text(":")
    assert brendan.match_id == first
    assert ada.button("Hint").count() == 0

    ada.follow("Play")
    ada.page.get_by_role("region", name="My matches").get_by_text("Ada and Brendan").click()
    ada.click("Resign", "Yes, resign")
    expect(brendan.find(".winner .rating-change")).to_be_visible()
    rating = players[1].query("{ me { rating { value } } }")["me"]["rating"]["value"]
    expect(brendan.find(".winner")).to_contain_text(f"Rating rises from 0.00 to {rating:.2f}")

    ada.click("Rematch")
    brendan.find(".results").get_by_role("button", name="Join the rematch").click()
    expect(brendan.find(".desk")).to_be_visible()
    expect(ada.find(".desk")).to_be_visible()
    assert ada.match_id == brendan.match_id != first


def test_a_name_gets_a_password_and_comes_back(sqlite_server, players, visit):
    visitor = visit(sqlite_server).open()
    visitor.click("Log in", "I am new here")
    visitor.take_name("ada")
    expect(visitor.page.get_by_role("alert")).to_contain_text("taken")
    visitor.take_name("Ciara")
    visitor.click("Account: Ciara", "Log out")
    visitor.sees("Without a password you cannot come back")
    visitor.click("Stay", "Account: Ciara")
    visitor.fill("New password", "open sesame")
    visitor.click("Set password", "Account: Ciara", "Log out", "Log in")

    visitor.find('[name="name"]').fill("Ciara")
    visitor.find('[name="password"]').fill("open sesame")
    visitor.page.keyboard.press("Enter")
    expect(visitor.button("Account: Ciara")).to_be_visible()
    visitor.page.reload()
    expect(visitor.button("Account: Ciara")).to_be_visible()


def test_a_player_whose_token_is_revoked_goes_on_watching(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, game.mover).open(f"matches/{game.id}")
    visitor.click("Roll")
    visitor.sees("rolled")
    game.mover.mutate("logOut", "refusal { code }")
    visitor.sees("You are no longer logged in")
    visitor.sees("You are watching")
    game.play("resign", game.waiter)
    visitor.sees(" resigned.")


def test_a_stale_token_and_a_wrong_link_end_in_plain_words(sqlite_server, players, visit):
    visitor = visit(sqlite_server, players[0])
    players[0].mutate("logOut", "refusal { code }")
    visitor.open("matches/0000").sees("There is no such match")
    expect(visitor.button("Log in")).to_be_visible()
    visitor.open("nowhere").sees("There is nothing at this address")


def test_a_replay_moves_by_link_keys_and_slider(sqlite_server, finished, visit):
    anyone = sqlite_server.anonymous()
    roll, *_ = anyone.match(finished.id, "events(types: [DICE_ROLLED]) { version }")["events"]
    turns = anyone.match(finished.id, "events(types: [TURN_STARTED]) { version }")["events"]
    at = roll["version"]
    visitor = visit(sqlite_server).open(f"matches/{finished.id}/replay/{at}")
    visitor.reaches(at)
    expect(visitor.find(".prompt")).to_contain_text(" rolled ")
    expect(visitor.find(".hand .tumbling")).to_have_count(5)

    visitor.page.keyboard.press("ArrowLeft")
    visitor.reaches(at - 1)
    visitor.page.keyboard.press("Shift+ArrowRight")
    visitor.reaches(turns[1]["version"])
    visitor.page.get_by_role("slider").fill(str(finished.version))
    visitor.sees("Brendan won with")
    visitor.page.wait_for_url(f"**/replay/{finished.version}")
    expect(visitor.page.get_by_role("img", name="Points over time")).to_be_visible()

    with visitor.page.expect_download() as download:
        visitor.click("Download")
        visitor.click("Record")
    assert json.loads(download.value.path().read_text())["matchId"] == finished.id


def test_checking_the_dice_tells_a_true_record_from_a_false_one(sqlite_server, finished, visit):
    visitor = visit(sqlite_server).open(f"matches/{finished.id}")
    visitor.click("Check the dice")
    visitor.sees("The dice were fair")
    visitor.sees(f"Each of the {finished.version} events")

    record = sqlite_server.get(f"/matches/{finished.id}/record.json").json()
    forged = change_a_face(record)
    visitor.page.route("**/record.json", lambda route: route.fulfill(json=record))
    visitor.click("Close", "Check the dice")
    visitor.sees("This record is false")
    visitor.sees(f"Event {forged}:")

    visitor.page.evaluate("delete Crypto.prototype.subtle")  # as on plain HTTP
    visitor.click("Close", "Check the dice")
    visitor.sees("only over HTTPS or on localhost")


def test_the_rankings_lead_to_a_player(sqlite_server, finished, visit):
    visitor = visit(sqlite_server).open("rankings")
    expect(visitor.find("tbody .player")).to_have_text(["Brendan", "Ada"])
    visitor.page.get_by_role("radio", name="3").check()
    visitor.sees("Nobody is on this board yet")

    visitor.page.get_by_label("A player’s name").fill("brendan")
    visitor.click("Find")
    visitor.sees("100% of matches")
    expect(visitor.page.get_by_role("img", name="Rating over 1 match")).to_be_visible()
    visitor.follow("Cards")
    expect(visitor.find(".spellbook > li")).to_have_count(33)
    assert visitor.find(".spellbook .meter").count() >= 10


def test_names_and_titles_full_of_markup_stay_text(sqlite_server, players, visit):
    mallory = sqlite_server.register(MARKUP)
    mallory.must("createMatch", title=f"<h1>{MARKUP}")
    game = Game([mallory, players[0]], title=MARKUP).play_randomly(3)
    game.play("resign", players[0])
    await_counted(mallory, game.id)

    visitor = visit(sqlite_server, mallory)
    match = f"matches/{game.id}"
    for path, place, text in [
        ("", ".match-list", f"<h1>{MARKUP}"),
        (match, ".results h2, .podium", MARKUP),
        (f"{match}/replay/{game.version}", ".prompt", f"{MARKUP} won with"),
        ("rankings", "tbody", MARKUP),
        (f"players/{mallory.id}", "h1", MARKUP),
    ]:
        expect(visitor.open(path).find(place).filter(has_text=text).first).to_be_visible()
        assert visitor.find("main img").count() == 0


@pytest.mark.parametrize(("viewport", "theme"), [(LAPTOP, "dark"), (SMALL_PHONE, "light")])
def test_every_screen_passes_axe_and_fits_its_window(
    sqlite_server, players, finished, visit, viewport, theme
):
    ada = players[0]
    wordy = sqlite_server.register("W" * 40)
    lobby = wordy.must("createMatch", title="M" * 80)["id"]
    game = Game([ada, players[1], wordy, sqlite_server.register("Dara")], rated=False)
    while game.mover is not ada:
        game.play_randomly(1)
    game.play("roll")
    visitor = visit(sqlite_server, ada, viewport=viewport, color_scheme=theme)

    for path, clicks, landmark in [
        ("", [], ".match-list"),
        ("", ["Create a table"], "dialog form"),
        (f"matches/{lobby}", [], ".chairs"),
        (f"matches/{game.id}", [], ".card-odds"),
        (f"matches/{game.id}", ["Chat"], ".chat"),
        (f"matches/{game.id}", ["Rules"], ".help"),
        (f"matches/{finished.id}", [], ".rating-change"),
        (f"matches/{finished.id}", ["Check the dice"], ".findings"),
        (f"matches/{finished.id}/replay/20", [], ".transport"),
        ("rankings", [], ".leaderboard"),
        (f"players/{ada.id}", [], ".rating-chart"),
        ("cards", [], ".spellbook"),
    ]:
        visitor.open(path).click(*clicks)
        expect(visitor.find(landmark).first).to_be_visible()
        assert visitor.accessibility_findings() == [], landmark
        assert not visitor.scrolls("Width"), landmark
        if viewport is SMALL_PHONE:
            visitor.set_font_size(28)
            assert not visitor.scrolls("Width"), f"{landmark}, in large text"
            visitor.set_font_size(16)
        if viewport is LAPTOP and visitor.find(".table").count():
            assert not visitor.scrolls("Height"), landmark
