"""A club's server, as its moderator, a newcomer and a stranger see it."""

import json

from playwright.sync_api import expect

from tests.support.api import Game
from tests.support.browser import SMALL_PHONE
from tests.support.servers import run_ciub_process

NAME = "<i>Dice</i> Club"


def test_a_moderator_invites_a_newcomer_and_announces(sqlite_url, serve, visit):
    server = serve(sqlite_url, members_only=True, server_name=NAME)
    code = run_ciub_process("invite", "--uses", 2, "--database", sqlite_url).stdout.split()[-1]
    players = [server.register(name, invite_code=code) for name in ("Ada", "Bo")]
    run_ciub_process("moderator", "Ada", "--database", sqlite_url)
    (game := Game(players)).play("resign")

    moderator = visit(server, players[0]).open("moderation")
    for _ in range(2):
        moderator.click("Invite", "Make the link")
        link = moderator.page.get_by_label("Its link").input_value()
        moderator.click("I have kept it")
    expect(moderator.button("Withdraw")).to_have_count(2)
    moderator.button("Withdraw").last.click()
    expect(moderator.button("Withdraw")).to_have_count(1)

    newcomer = visit(server, viewport=SMALL_PHONE).open(f"matches/{game.id}")
    newcomer.sees("This server is for its members.")
    expect(newcomer.find("h1")).to_have_text(NAME)
    newcomer.click("I have an invitation")
    newcomer.fill("Invitation code", "guess")
    newcomer.take_name("Nuala")
    newcomer.sees("code is wrong, used up or withdrawn")
    newcomer.open(link.partition("#/")[2])
    expect(newcomer.page.get_by_label("Invitation code")).to_have_value(link.partition("=")[2])
    newcomer.take_name("Nuala")
    expect(newcomer.button("Play a bot")).to_be_visible()
    assert newcomer.page.title() == NAME

    moderator.click("Announce")
    moderator.fill("One line", "Closed <b>tonight</b>")
    moderator.click("Show it to everyone")
    expect(newcomer.find(".announcement")).to_have_text("Closed <b>tonight</b>")
    assert not newcomer.scrolls("Width")
    assert newcomer.accessibility_findings() == moderator.accessibility_findings() == []
    moderator.click("Take it down")
    expect(newcomer.find(".announcement")).to_be_empty()

    newcomer.open(f"matches/{game.id}").click("Check the dice")
    newcomer.sees("The dice were fair")
    newcomer.click("Close", "Download")
    with newcomer.page.expect_download() as download:
        newcomer.click("Record")
    assert json.loads(download.value.path().read_bytes())["matchId"] == game.id
    newcomer.open("device").sees(f"your account at {NAME}")
