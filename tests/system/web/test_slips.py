"""Nothing is lost by a slip, and no screen is a dead end or says what is not so."""

import shlex

import pytest
from playwright.sync_api import expect

from tests.support.accounts import name_of
from tests.support.api import Game
from tests.support.browser import LAPTOP, SMALL_PHONE
from tests.support.play import await_counted, finished
from tests.support.servers import run_ciub
from tests.support.waiting import eventually


def test_a_recovery_code_stays_until_it_is_kept_and_a_guest_is_asked_for_it(
    sqlite_server, players, visit
):
    visitor = visit(sqlite_server, players[0], permissions=["clipboard-read"]).open()
    visitor.click("Account: Ada", "Recovery code", "Make a code")
    code = visitor.page.get_by_label("Your recovery code").input_value()
    visitor.page.mouse.click(2, 300)
    for _ in range(3):
        visitor.page.keyboard.press("Escape")
    visitor.open("cards").click("Copy")
    assert visitor.page.evaluate("navigator.clipboard.readText()") == code

    visitor.click("I have kept it", "Account: Ada", "Log out")
    visitor.sees("only that code gets you back")
    assert name_of(players[0]) == "Ada"
    visitor.click("I have it: log out")
    eventually(lambda: name_of(players[0]) is None)


def test_a_recovery_whose_answer_is_lost_succeeds(sqlite_server, players, visit):
    code = players[0].mutate("createRecoveryCode", "code")["code"]
    visitor = visit(sqlite_server).open("cards")
    visitor.click("Log in", "I have lost my way in")
    visitor.fill("Name", "Ada"), visitor.fill("Recovery code", code)
    visitor.fill("New password", "a new one")
    lost = []

    def lose_the_first(route):
        if "recoverAccount" in route.request.post_data and not lost:
            lost.append(route.fetch())
            route.abort()
        else:
            route.continue_()

    visitor.page.route("**/graphql", lose_the_first)
    visitor.click("Recover")
    visitor.sees("Your name is yours again")
    assert lost


def test_a_search_is_cancelled_from_another_tab_and_leaves_the_own_table(
    sqlite_server, players, visit
):
    ada = players[0]
    own = ada.must("createMatch", maxPlayers=2, autoStart=True, title="Mine")["id"]
    visitor = visit(sqlite_server, ada)
    other = visitor.context.new_page()
    other.goto(sqlite_server.url)
    visitor.open().click("Quick match")
    assert visitor.match_id != own
    other.locator("main").get_by_role("button", name="Cancel the search").click()
    visitor.sees("This table is closed")
    active = ada.query("{ myActiveMatches { nodes { id } } }")["myActiveMatches"]["nodes"]
    assert active == [{"id": own}]


def test_a_challenges_link_offers_the_way_in_and_waits_for_its_challenger(
    sqlite_server, visit, monkeypatch
):
    ada, brendan = sqlite_server.register("Ada", "a password"), sqlite_server.register("Brendan")
    table = brendan.must("arrangeMatch", playerIds=[brendan.id, ada.id])["id"]
    monkeypatch.setattr("infra.cluster.presence.HEARD_SECONDS", 0)
    visitor = visit(sqlite_server).open(f"matches/{table}")
    visitor.click("Log in to answer")
    visitor.fill("Name", "Ada"), visitor.fill("Password", "a password")
    visitor.page.keyboard.press("Enter")
    visitor.click("Accept")
    visitor.sees("Someone at this table is away")
    with brendan.subscription("subscription { myMatchUpdates { id } }") as mine:
        next(mine)
        visitor.click("Accept")
        expect(visitor.find(".desk")).to_be_visible()


def test_the_result_says_who_resigned_and_no_dialog_stays_over_it(sqlite_server, players, visit):
    game = Game(players)
    ada, brendan = (visit(sqlite_server, each).open(f"matches/{game.id}") for each in players)
    brendan.click("Resign")
    ada.click("Resign", "Yes, resign")
    expect(ada.find(".results header")).to_contain_text("You resigned.")
    expect(brendan.find(".results header")).to_contain_text("Ada resigned.")
    assert brendan.find("dialog").count() == 0


@pytest.mark.parametrize("viewport", [LAPTOP, SMALL_PHONE])
def test_the_podium_goes_by_rank_whatever_is_written_on_it(sqlite_server, players, visit, viewport):
    three = [*players, sqlite_server.register("Somebody with a very long name")]
    await_counted(players[0], match_id := finished(three))
    visitor = visit(sqlite_server, viewport=viewport).open(f"matches/{match_id}")
    expect(visitor.find(".rating-change")).to_have_count(3)
    first, second, third = (each.bounding_box() for each in visitor.find(".plinth").all())
    assert first["y"] < second["y"] < third["y"]
    assert first["y"] + first["height"] == pytest.approx(third["y"] + third["height"], abs=1)


def test_the_downloads_are_checked_by_the_command_that_comes_with_them(
    sqlite_server, players, visit, tmp_path
):
    visitor = visit(sqlite_server, players[0]).open(f"matches/{finished(players)}")
    visitor.click("Download")
    for name in ("Record", "Receipts", "Keys"):
        with visitor.page.expect_download() as download:
            visitor.click(name)
        download.value.save_as(tmp_path / download.value.suggested_filename)
    _, *arguments = shlex.split(visitor.page.get_by_label("This command").input_value())
    checked = run_ciub(*arguments, cwd=tmp_path)
    assert checked.returncode == 0 and "VALID" in checked.stdout
