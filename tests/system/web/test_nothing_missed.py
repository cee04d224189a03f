"""Messages, invitations and news that come while the player looks elsewhere."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from domain.match import commands
from tests.support.accounts import done
from tests.support.api import Game
from tests.support.browser import PHONE
from tests.support.play import finished
from tests.support.results import fill, lobby
from tests.support.waiting import eventually


def texts(player, match_id):
    return [
        each["text"]
        for each in player.match(match_id, "messages { nodes { text } }")["messages"]["nodes"]
    ]


def arrange(organizer, *players):
    return organizer.must(
        "arrangeMatch", playerIds=[each.id for each in players], openSeconds=3600
    )["id"]


def test_a_message_is_unread_until_the_chat_has_been_on_the_screen(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, players[0], viewport=PHONE).open(f"matches/{game.id}")
    visitor.click("Chat")
    visitor.page.evaluate(
        """new Promise((seen) => {
        scrollTo(0, 0);
        new IntersectionObserver(() => setTimeout(seen)).observe(document.querySelector(".chat"));
    })"""
    )
    done(players[1], "sendMessage", matchId=game.id, text="first")
    expect(visitor.button("Chat (1)")).to_be_attached()
    visitor.click("Read")
    expect(visitor.find(".messages")).to_be_in_viewport()
    expect(visitor.find(".alert")).to_have_count(0)

    visitor.open().sees("My matches")
    done(players[1], "sendMessage", matchId=game.id, text="second")
    visitor.sees("1 unread message")
    visitor.page.reload()
    visitor.sees("Brendan wrote in the chat")
    visitor.follow("1 unread message")
    expect(visitor.find(".messages li").last).to_be_in_viewport()
    expect(visitor.button("Chat")).to_be_visible()


def test_lines_typed_over_a_slow_connection_stay_apart_and_in_order(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}?chat")
    held = []

    def hold_the_first(route):
        if "sendMessage" in route.request.post_data and not held:
            held.append(route)
        else:
            route.continue_()

    visitor.page.route("**/graphql", hold_the_first)
    visitor.find(".chat input").click()
    visitor.page.keyboard.type("first\nsecond\nthi")
    expect(visitor.find(".messages li")).to_have_count(2)  # the page has sent the first again
    assert texts(players[1], game.id) == ["first", "second"]
    expect(visitor.find(".chat input")).to_have_value("thi")


def test_a_half_typed_line_outlasts_the_start_and_a_change_of_tab(sqlite_server, players, visit):
    ada, brendan = players
    table = brendan.must("createMatch")["id"]
    ada.must("joinMatch", matchId=table)
    visitor = visit(sqlite_server, ada).open(f"matches/{table}")
    visitor.find(".chat input").click()
    visitor.page.keyboard.type("good ")
    brendan.must("startMatch", matchId=table)
    expect(visitor.find(".table .chat input")).to_be_focused()
    visitor.page.keyboard.type("luck")
    visitor.click("Log", "Chat", "Send")
    eventually(lambda: texts(brendan, table) == ["good luck"])


def test_a_rematch_offer_is_in_view_on_a_phone_and_the_conversation_goes_on(
    sqlite_server, players, visit
):
    earlier = finished(players)
    done(players[1], "sendMessage", matchId=earlier, text="Close one")
    ada = visit(sqlite_server, players[0]).open(f"matches/{earlier}")
    brendan = visit(sqlite_server, players[1], viewport=PHONE).open(f"matches/{earlier}")
    ada.click("Rematch")
    ada.sees("Waiting for the others")
    ada.sees("Close one")
    ada.fill("Message", "Again?"), ada.click("Send")
    brendan.sees("Ada wrote in the chat")
    offer = brendan.find(".alert").filter(has_text="Ada offers a rematch")
    expect(offer).to_be_in_viewport(ratio=1)
    offer.get_by_role("button", name="Join the rematch").click()
    expect(brendan.find(".desk")).to_be_visible()
    brendan.click("Read")
    expect(brendan.find(".messages li")).to_contain_text(["Close one", "Again?"])


def test_an_invitation_stands_beside_a_turn_and_outlasts_its_dismissal(
    sqlite_server, players, visit
):
    ada, brendan = players
    Game(players).until_turn_of(ada)
    arrange(brendan, brendan, ada)
    visitor = visit(sqlite_server, ada, viewport=PHONE).open("cards")
    invitation = re.compile(r"Brendan invites you to a match, until .*\d:\d\d")
    expect(visitor.find(".alert")).to_contain_text(["Your turn against Brendan", invitation])
    assert visitor.accessibility_findings() == []
    visitor.button("Dismiss").first.click()
    expect(visitor.find(".alert")).to_have_text([invitation])
    expect(visitor.open().find(".match-list li").nth(1)).to_contain_text(
        re.compile("From Brendan.*until")
    )


def test_a_declined_challenge_and_a_declined_table_leave_word(sqlite_server, players, visit):
    (ada, brendan), ciara = players, sqlite_server.register("Ciara")
    challenge, table = arrange(ada, ada, brendan), arrange(ada, brendan, ciara)
    visitor = visit(sqlite_server, ada).open()
    expect(visitor.find('[aria-label="My matches"] li')).to_have_count(2)
    visitor.follow("Cards")
    brendan.must("declineMatch", matchId=challenge)
    visitor.sees("Brendan has declined the invitation")
    visitor.page.goto("about:blank")
    ciara.must("declineMatch", matchId=table)
    visitor.open("cards").sees("Ciara has declined the invitation")


def test_a_quick_match_that_is_found_leaves_word_whoever_begins(sqlite_server, players, visit):
    visitor = visit(sqlite_server, players[0]).open()
    visitor.click("Quick match")
    visitor.sees("Waiting for players")
    visitor.follow("Cards")
    players[1].must("quickMatch")
    visitor.sees(re.compile("Your match against Brendan has begun|Your turn against Brendan"))
    visitor.follow("Go there")
    expect(visitor.find(".desk")).to_be_visible()

    game = Game(players)
    while game.mover is players[0]:
        game.play("resign")
        game = Game(players)
    visitor.sees("Your match against Brendan has begun")


def test_one_who_runs_out_of_time_at_a_table_of_three_is_told(sqlite_server, players, visit):
    three = [*players, sqlite_server.register("Ciara")]
    begun = datetime.now(UTC) - timedelta(minutes=10)
    demo = lobby([each.id for each in three], begun, turn_seconds=300)
    demo.send(three[0].id, commands.Start(), begun)
    late = three[demo.match.position.mover]
    demo.send(None, commands.TimeOut(), datetime.now(UTC))
    [stored] = fill(sqlite_server.services.store, [demo])

    visitor = visit(sqlite_server, late, viewport=PHONE).open("cards")
    visitor.find(".alert").get_by_text("You ran out of time against").click()
    expect(visitor.find(".tip")).to_contain_text("are out of this match")
    expect(visitor.find(".tip")).to_be_in_viewport()
    assert visitor.match_id == stored.match.id
    visitor.open().sees("You ran out of time")
