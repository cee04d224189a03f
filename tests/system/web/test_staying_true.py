"""An open page follows the changes that are in no event."""

import re

from playwright.sync_api import expect

from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.play import await_counted, finished


def say(player, match_id, text):
    return player.mutate("sendMessage", "message { id }", matchId=match_id, text=text)["message"][
        "id"
    ]


def test_a_rename_a_cleared_title_and_an_erasure_reach_every_screen(sqlite_server, players, visit):
    (ada, brendan), moderator = players, appointed(sqlite_server)
    game = Game(players, title="Rude words", private=True, rated=False).until_turn_of(ada)
    await_counted(ada, earlier := finished(players))
    say(brendan, game.id, "Hello")
    paths = "", "cards", f"matches/{game.id}?chat", f"matches/{earlier}", f"players/{brendan.id}"
    windows = home, _, table, _, _ = [visit(sqlite_server, ada).open(path) for path in paths]
    watcher = visit(sqlite_server).open(f"matches/{game.id}")
    for window in (*windows, watcher):
        window.sees("Brendan")
    home.sees("Rude words"), table.sees("Rude words"), table.sees("Hello")

    done(moderator, "clearTitle", matchId=game.id, reason="")
    done(moderator, "renamePlayer", playerId=brendan.id, name="Plain", reason="")
    for window in (*windows, watcher):
        expect(window.find("#app")).not_to_contain_text(re.compile("Brendan|Rude words"))
        window.sees("Plain")

    done(brendan, "deleteAccount")
    for window in (*windows, watcher):
        expect(window.find("#app")).not_to_contain_text(re.compile("Plain|Hello"))


def test_the_chat_follows_a_deletion_and_an_unblock_and_the_result_a_void(
    sqlite_server, players, visit
):
    (ada, brendan), moderator = players, appointed(sqlite_server)
    match_id = finished(players)
    say(brendan, match_id, "Well played")
    insult = say(brendan, match_id, "Idiot")
    table = visit(sqlite_server, ada).open(f"matches/{match_id}?chat")
    home = visit(sqlite_server, ada).open()
    lines = table.find(".messages li")
    expect(lines).to_have_count(2)
    home.sees("1st")

    done(moderator, "deleteMessage", messageId=insult, reason="")
    expect(lines).to_have_text([re.compile("Well played")])
    done(ada, "blockPlayer", playerId=brendan.id)
    expect(lines).to_have_count(0)
    done(ada, "unblockPlayer", playerId=brendan.id)
    expect(lines).to_have_count(1)
    done(moderator, "voidMatch", matchId=match_id, reason="")
    table.sees("A moderator has voided this result")
    home.sees("void")


def test_a_renamed_player_is_told_and_gets_in_with_the_old_name(sqlite_server, visit):
    ada = sqlite_server.register("Ada", "a password")
    visitor = visit(sqlite_server, ada).open()
    expect(visitor.button("Account: Ada")).to_be_visible()
    done(appointed(sqlite_server), "renamePlayer", playerId=ada.id, name="Plain", reason="")
    visitor.sees("A moderator has changed your name to Plain")

    elsewhere = visit(sqlite_server).open()
    elsewhere.click("Log in")
    elsewhere.fill("Name", "Ada"), elsewhere.fill("Password", "a password")
    elsewhere.page.keyboard.press("Enter")
    elsewhere.sees("A moderator has changed your name to Plain")


def test_a_match_that_has_ended_is_no_longer_offered_live(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server).open()
    visitor.sees("Watch live")
    game.play("resign")
    expect(visitor.find(".match-ending a")).to_have_text(["Replay"])


def test_a_dialog_still_works_after_an_amendment_to_the_screen_behind_it(
    sqlite_server, players, visit
):
    ada, moderator = players[0], appointed(sqlite_server)
    visitor = visit(sqlite_server, moderator).open(f"players/{ada.id}")
    witness = visit(sqlite_server).open(f"players/{ada.id}")
    witness.sees("Ada")
    visitor.click("Ban")
    done(ada, "updateAccount", name="Adah")
    witness.sees("Adah")
    visitor.find("dialog form .primary").click()
    expect(visitor.find("dialog")).to_have_count(0)
    expect(visitor.button("Unban")).to_be_visible()
