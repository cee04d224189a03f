"""Knowing of one's matches on every screen: turns, searches, offers and private tables."""

import re

from playwright.sync_api import expect

from api.usecases import table_choice
from tests.support.api import Game
from tests.support.browser import PHONE
from tests.support.play import await_counted, finished
from tests.support.waiting import eventually


def active(player):
    return player.query("{ myActiveMatches { nodes { id } } }")["myActiveMatches"]["nodes"]


def test_a_turn_is_announced_with_its_clock_while_looking_back(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, game.waiter).open(f"matches/{game.id}")
    visitor.follow("Look back")
    expect(visitor.find(".transport")).to_be_visible()
    game.end_turn()

    expect(visitor.find(".alert")).to_contain_text(re.compile(r"Your turn against .*\d:\d\d"))
    expect(visitor.page).to_have_title(re.compile(r"^\(1\) Replay"))
    visitor.follow("Go there")
    expect(visitor.button("Roll")).to_be_visible()
    expect(visitor.find(".alert")).to_have_count(0)
    visitor.click("Rules")
    expect(visitor.find("dialog .alert")).to_be_visible()


def test_a_search_asks_again_follows_the_player_and_can_be_cancelled(
    sqlite_server, players, visit, monkeypatch
):
    monkeypatch.setattr(table_choice, "NEAR", 0)
    monkeypatch.setattr(table_choice, "WIDENING_PER_SECOND", 0)
    await_counted(players[0], finished(players))
    ada = visit(sqlite_server, players[0]).open()
    ada.click("Quick match")
    ada.sees("Waiting for players")
    ada.follow("Cards")
    expect(ada.find(".alert")).to_contain_text("Looking for an opponent")
    ada.click("Cancel the search")
    eventually(lambda: active(players[0]) == [])

    older = players[1].must("quickMatch")["id"]
    ada.open().click("Quick match")
    assert ada.match_id != older
    ada.page.reload()
    expect(ada.button("Cancel the search")).to_be_visible()
    monkeypatch.setattr(table_choice, "NEAR", 100)
    players[1].must("quickMatch")  # which shows that he is still around
    expect(ada.find(".desk")).to_be_visible()
    assert [{"id": ada.match_id}] == active(players[0]) == [{"id": older}]


def test_the_list_is_always_current_and_on_the_first_screen(sqlite_server, players, visit):
    ada, brendan = players
    lobby, game = ada.must("createMatch")["id"], Game(players)
    if game.mover is not ada:
        game.end_turn()
    visitor = visit(sqlite_server, ada, viewport=PHONE)
    lines = visitor.open().page.get_by_role("region", name="My matches").locator("li")
    expect(lines).to_contain_text([re.compile(r"\d:\d\dYour turn"), "1 of 4 seated"])
    expect(lines.first).to_be_in_viewport(ratio=1)

    game.end_turn()
    brendan.must("joinMatch", matchId=lobby)
    expect(lines).to_contain_text(["Their turn", "2 of 4 seated"])
    expect(visitor.page).to_have_title("ciúb")
    game.end_turn()
    expect(visitor.page).to_have_title("(1) ciúb")

    visitor.page.goto("about:blank")
    game.play("resign", brendan)
    brendan.must("rematch", matchId=game.id)
    visitor.open()
    expect(lines).to_contain_text(["Join the rematch", "2 of 4 seated", "1st"])


def test_a_rematch_can_be_declined_and_a_new_table_offered(sqlite_server, players, visit):
    earlier = finished(players)
    ada, brendan = (visit(sqlite_server, player).open(f"matches/{earlier}") for player in players)
    ada.click("Rematch")
    ada.sees("Waiting for the others")
    outsider = visit(sqlite_server, sqlite_server.register("Ciara")).open(f"matches/{ada.match_id}")
    outsider.sees("A rematch is for the players of the earlier match")
    assert outsider.find("main button").count() == 0

    brendan.find(".results").get_by_role("button", name="Decline").click()
    ada.sees("Brendan declined the match.")
    ada.click("New table for the same players", "Close the table")
    eventually(lambda: active(players[0]) == [])
    brendan.click("New table for the same players")
    ada.click("Join the rematch")
    for visitor in (ada, brendan):
        expect(visitor.find(".desk")).to_be_visible()


def test_a_seat_is_promised_only_to_those_who_would_get_it(sqlite_server, visit):
    host, guest = sqlite_server.register("Ada", "secret"), sqlite_server.register("Brendan")
    id = host.must("createMatch", private=True, title="Just us")["id"]
    code = host.match(id, "invitationCode")["invitationCode"]
    visitor = visit(sqlite_server, guest).open(f"matches/{id}?invitation={code[:-3]}")
    visitor.sees("has been cut short")
    assert visitor.button("Take a seat").count() == visitor.page.get_by_text("Just us").count() == 0
    visitor.open(f"matches/{id}?invitation={code}").click("Take a seat")
    visitor.sees("Waiting for the host")
    host.must("removePlayer", matchId=id, playerId=guest.id)
    visitor.sees("This table has no seat for you")
    assert visitor.button("Take a seat").count() == 0

    elsewhere = visit(sqlite_server).open(f"matches/{id}")
    elsewhere.click("Log in")
    elsewhere.fill("Name", "Ada"), elsewhere.fill("Password", "secret")
    elsewhere.page.keyboard.press("Enter")
    expect(elsewhere.page.get_by_label("Invite someone")).to_have_value(re.compile(f"={code}$"))
    assert elsewhere.page.url.endswith(f"?invitation={code}")
    elsewhere.sees("If nothing happens here until")


def test_a_private_table_stays_off_the_public_lists(sqlite_server, players, visit):
    finished(players, title="Open house")
    await_counted(players[0], private := finished(players, private=True, title="Just us"))
    stranger = visit(sqlite_server)
    for path in ("", f"players/{players[0].id}"):
        expect(stranger.open(path).find(".match-list li")).to_contain_text(["Open house"])
        assert stranger.find(".match-list li").count() == 1
    stranger.open(f"matches/{private}").sees("Ada wins")
    assert "Just us" not in stranger.page.content()
    visit(sqlite_server, players[1]).open(f"matches/{private}").find(".terms").get_by_text(
        "Just us"
    ).wait_for()
