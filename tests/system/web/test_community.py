"""Chat, reports, blocks, moderation, and keeping an account."""

from playwright.sync_api import expect

from tests.support.accounts import appointed, done, name_of
from tests.support.api import Game
from tests.support.play import await_counted, finished
from tests.support.waiting import eventually

RUDE = '<img src=x onerror="alert(1)"> idiot'


def test_a_message_is_reported_and_a_moderator_deals_with_it(sqlite_server, players, visit):
    await_counted(players[0], farmed := finished(players[::-1]))
    game = Game(players)
    ada, brendan = (visit(sqlite_server, player).open(f"matches/{game.id}") for player in players)
    ada.reaches(game.version)
    brendan.click("Chat")
    brendan.fill("Message", RUDE)
    brendan.click("Send")
    expect(brendan.find(".chat input")).to_have_value("")
    ada.click("Chat (1)")
    ada.sees(RUDE)
    assert ada.accessibility_findings() == []
    ada.click("Report")
    ada.fill("What is wrong?", "an insult")
    ada.page.get_by_label("Also block").check()
    ada.click("Send the report")
    expect(ada.find(".messages")).to_have_count(0)

    moderator = visit(sqlite_server, appointed(sqlite_server)).open()
    moderator.click("Account: Moderator")
    moderator.follow("Moderation")
    moderator.sees(RUDE)
    assert moderator.accessibility_findings() == []
    for verb in ("Delete", "Ban", "Close the report"):
        moderator.click(verb)
        if verb == "Ban":
            moderator.page.get_by_label("Void all").check()
        moderator.find("dialog").get_by_role("button", name=verb, exact=True).click()
        expect(moderator.find("dialog")).to_have_count(0)
    moderator.sees("No report is waiting.")
    moderator.sees("Ban: Brendan, by Moderator")
    ada.sees("A moderator has voided this result")

    moderator.open(f"matches/{farmed}").click("Moderate", "Restore the match")
    moderator.find("dialog form").get_by_role("button").click()
    eventually(lambda: players[0].match(farmed, "isVoid") == {"isVoid": False})
    ada.open("moderation").sees("Only moderators")


def test_a_block_is_set_on_a_players_page_and_lifted_from_the_account(
    sqlite_server, players, visit
):
    ada = visit(sqlite_server, players[0]).open(f"players/{players[1].id}")
    ada.click("Block")
    expect(ada.button("Unblock")).to_be_visible()
    ada.open().click("Account: Ada", "Blocked players", "Unblock")
    expect(ada.button("Block")).to_be_visible()
    players[1].must("joinMatch", matchId=players[0].must("createMatch")["id"])


def test_a_new_name_is_got_back_with_a_recovery_code(sqlite_server, players, visit):
    ada = visit(sqlite_server, players[0]).open()
    ada.click("Account: Ada", "Change my name")
    ada.fill("New name", "Brendаn")
    ada.click("Change it")
    expect(ada.page.get_by_role("alert")).to_contain_text("look alike")
    ada.fill("New name", "Adah")
    ada.click("Change it", "Account: Adah", "Recovery code", "Make a code")
    code = ada.page.get_by_label("Your recovery code").input_value()

    elsewhere = visit(sqlite_server).open()
    elsewhere.click("Log in", "I have lost my way in")
    for label, text in (
        ("Name", "adah"),
        ("Recovery code", code.lower()),
        ("New password", "secret"),
    ):
        elsewhere.fill(label, text)
    elsewhere.click("Recover")
    expect(elsewhere.button("Account: Adah")).to_be_visible()
    assert name_of(players[0]) is None


def test_a_registration_whose_answer_is_lost_still_gets_its_name(sqlite_server, visit):
    visitor = visit(sqlite_server).open()
    visitor.click("Log in", "I am new here")
    visitor.page.route("**/graphql", lambda route: (route.fetch(), route.abort()), times=1)
    visitor.take_name("Ciara")
    expect(visitor.button("Account: Ciara")).to_be_visible()


def test_a_guest_is_logged_in_again_once_a_ban_is_lifted(sqlite_server, players, visit):
    moderator, ada = appointed(sqlite_server), visit(sqlite_server, players[0])
    done(moderator, "banPlayer", playerId=players[0].id, reason="")
    ada.open().sees("You are no longer logged in as Ada")
    done(moderator, "unbanPlayer", playerId=players[0].id, reason="")
    ada.page.reload()
    expect(ada.button("Account: Ada")).to_be_visible()
